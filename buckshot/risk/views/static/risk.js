// The arrow keys move the focus around the RISK map, and Enter in a file's box presses its button.

const HEADINGS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function centre(marker) {
  const { e: x, f: y } = marker.transform.baseVal[0].matrix;
  return [x, y];
}

// The nearest marker in a direction. Sideways distance counts double.
function nextMarker(markers, from, [dx, dy]) {
  const [x0, y0] = centre(from);
  const cost = (marker) => {
    const [x, y] = centre(marker);
    const ahead = (x - x0) * dx + (y - y0) * dy;
    return ahead > 0 ? ahead + 2 * Math.abs((x - x0) * dy - (y - y0) * dx) : Infinity;
  };
  return markers.reduce((best, marker) => (cost(marker) < cost(best) ? marker : best), from);
}

extensions.push((root) => {
  root.addEventListener("keydown", ({ key, repeat, target }) => {
    const button = target.closest(".bs-risk-submit")?.querySelector("button");
    // The timer lets the box send its text first.
    if (button && key === "Enter" && !repeat && target.matches("input")) setTimeout(() => button.click());
  });
  root.addEventListener("keydown", (event) => {
    if (!(event.key in HEADINGS && event.target.matches(".bs-marker"))) return;
    nextMarker([...root.querySelectorAll(".bs-marker")], event.target, HEADINGS[event.key]).focus();
    event.preventDefault();
    event.stopPropagation();
  });
});
