// Draws the plotly figure in each `data-figure` attribute. The library comes from the host, so that
// nothing is fetched from elsewhere, and only the page's first chart asks for it.

const ASK_AGAIN_MS = 15000;
const page = (globalThis.buckshotCharts ??= { plotly: null, askAfter: 0, plots: new Set() });
const plotAll = () => page.plots.forEach((plot) => plot());

// The host calls this with the library, after `askForPlotly`.
function receivePlotly(library) {
  page.plotly ??= library;
  plotAll();
}

function mountCharts(root, host) {
  const drawn = new Map(); // Each chart's element, with the width and figure that it shows.
  let asked = false;

  function plotOne(element) {
    const wanted = `${element.clientWidth} ${element.dataset.figure}`;
    if (drawn.get(element) === wanted) return;
    const { data, layout } = JSON.parse(element.dataset.figure);
    element.style.minHeight = `${layout.height ?? 0}px`;
    if (!page.plotly && Date.now() >= page.askAfter) {
      page.askAfter = Date.now() + ASK_AGAIN_MS;
      asked = true;
      host.askForPlotly();
    }
    if (!page.plotly || !element.clientWidth) return;
    drawn.set(element, wanted);
    page.plotly.react(element, data, { ...layout, width: element.clientWidth }, { displayModeBar: false });
  }

  function plot() {
    for (const element of drawn.keys()) {
      if (!root.contains(element) && drawn.delete(element)) page.plotly.purge(element);
    }
    root.querySelectorAll("[data-figure]").forEach(plotOne);
  }

  const resizes = new ResizeObserver(() => requestAnimationFrame(plot));
  resizes.observe(root);
  page.plots.add(plot);

  function unmount() {
    resizes.disconnect();
    page.plots.delete(plot);
    drawn.forEach((_, element) => page.plotly.purge(element));
    if (page.plotly || !asked) return;
    // The answer to this view's request will never come, so another view has to ask.
    page.askAfter = 0;
    plotAll();
  }
  return { plot, unmount };
}
