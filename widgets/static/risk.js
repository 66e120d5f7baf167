// The browser half of the RISK map. It follows redraw.js.

const HEADINGS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function centre(marker) {
  const { e: x, f: y } = marker.transform.baseVal[0].matrix;
  return [x, y];
}

// The closest marker that way. A step sideways counts double.
function nextMarker(markers, from, [dx, dy]) {
  const [x0, y0] = centre(from);
  const cost = (marker) => {
    const [x, y] = centre(marker);
    const ahead = (x - x0) * dx + (y - y0) * dy;
    return ahead > 0 ? ahead + 2 * Math.abs((x - x0) * dy - (y - y0) * dx) : Infinity;
  };
  return markers.reduce((best, marker) => (cost(marker) < cost(best) ? marker : best), from);
}

function render({ model, el }) {
  mount(el);
  const draw = () => redraw(el, model.get("markup"));
  const pick = ({ target }) => {
    const territory = target.closest("[data-territory]");
    if (territory) model.send(["pick", Number(territory.dataset.territory)]);
  };

  el.addEventListener("click", pick);
  el.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") pick(event);
    else if (event.key === "Escape") model.send(["unpick"]);
    else if (event.key in HEADINGS && event.target.matches(".bs-marker")) {
      nextMarker([...el.querySelectorAll(".bs-marker")], event.target, HEADINGS[event.key]).focus();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });

  model.on("change:markup", draw);
  draw();
}

export default { render };
