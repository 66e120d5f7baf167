// The browser half of Ranking. It follows redraw.js and plotly.js.

function addPart(parent, name) {
  return parent.appendChild(
    Object.assign(document.createElement("div"), { className: `bs-${name}` }),
  );
}

function render({ model, el }) {
  mount(el);
  const [status, above, bars, below] = ["status", "above", "bars", "below"].map((name) =>
    addPart(el, name),
  );
  const [figure, picks] = ["chart", "picks"].map((name) => addPart(bars, name));
  status.role = "status";
  above.ariaLive = "polite";
  figure.ariaHidden = "true"; // The same numbers are in the table below it.
  const chart = mountChart(figure, model, () => model.get("view").chart);

  function draw() {
    const view = model.get("view");
    el.dataset.state = view.state;
    redraw(status, view.status);
    redraw(above, view.above);
    redraw(picks, view.picks);
    redraw(below, view.below);
    chart.plot();
  }

  picks.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    model.send(JSON.parse(button.dataset.message));
    revealOnceDrawn(el.parentElement.querySelector(".bs-explain"));
  });
  model.on("change:view", draw);
  draw();
  return chart.remove;
}

function revealOnceDrawn(panel) {
  if (!panel) return;
  const changes = new MutationObserver(() => {
    if (!panel.querySelector(".bs-figures, .bs-faults")) return;
    changes.disconnect();
    panel.scrollIntoView({ block: "nearest" });
  });
  changes.observe(panel, { childList: true, characterData: true, subtree: true });
}

export default { render };
