// The browser half of Ranking. It follows redraw.js.

// plotly.js comes from the installed package, so that nothing is fetched from another host.
function loadPlotly(source) {
  const module = { exports: {} };
  new Function("module", "exports", "define", source)(module, module.exports, undefined);
  return module.exports;
}

function render({ model, el }) {
  mount(el);
  const plotly = (globalThis.buckshotPlotly ??= loadPlotly(model.get("_plotly_js")));
  const [status, above, chart, below] = ["status", "above", "chart", "below"].map((name) =>
    el.appendChild(Object.assign(document.createElement("div"), { className: `bs-${name}` })),
  );
  status.role = "status";
  above.ariaLive = "polite";
  chart.ariaHidden = "true"; // The same numbers are in the table below it.

  function plot() {
    const figure = structuredClone(model.get("view").chart);
    chart.hidden = !figure;
    if (!figure || !el.clientWidth) return;
    const layout = { ...figure.layout, width: chart.clientWidth };
    plotly.react(chart, figure.data, layout, { displayModeBar: false });
  }

  function draw() {
    const view = model.get("view");
    el.dataset.state = view.state;
    redraw(status, view.status);
    redraw(above, view.above);
    redraw(below, view.below);
    plot();
  }

  let width = 0;
  const resizes = new ResizeObserver(() => {
    if (width !== el.clientWidth) requestAnimationFrame(plot);
    width = el.clientWidth;
  });
  resizes.observe(el);
  model.on("change:view", draw);
  draw();
  return () => {
    resizes.disconnect();
    plotly.purge(chart);
  };
}

export default { render };
