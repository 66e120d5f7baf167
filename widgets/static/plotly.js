// Draws plotly figures for a PlotlyWidget. The library comes from the kernel, so that nothing is
// fetched from another host, and only the page's first chart asks for it.

const ASK_AGAIN_MS = 15000;
const page = (globalThis.buckshotCharts ??= { plotly: null, askAfter: 0, plots: new Set() });

function loadPlotly(source) {
  const module = { exports: {} };
  new Function("module", "exports", "define", source)(module, module.exports, undefined);
  return module.exports;
}

// Keeps `element` showing `figureOf()`, at its own width. Call `plot` when the figure changes.
function mountChart(element, model, figureOf) {
  let asked = false;
  let width = 0;

  function plot() {
    const figure = structuredClone(figureOf());
    element.hidden = !figure;
    element.style.minHeight = `${figure?.layout?.height ?? 0}px`;
    if (!page.plotly && Date.now() >= page.askAfter) {
      page.askAfter = Date.now() + ASK_AGAIN_MS;
      asked = true;
      model.send("plotly");
    }
    if (!page.plotly || !figure || !element.clientWidth) return;
    const layout = { ...figure.layout, width: element.clientWidth };
    page.plotly.react(element, figure.data, layout, { displayModeBar: false });
  }

  const plotAll = () => page.plots.forEach((each) => each());
  model.on("msg:custom", (message, buffers) => {
    if (message !== "plotly") return;
    page.plotly ??= loadPlotly(new TextDecoder().decode(buffers[0]));
    plotAll();
  });
  const resizes = new ResizeObserver(() => {
    if (width !== element.clientWidth) requestAnimationFrame(plot);
    width = element.clientWidth;
  });
  resizes.observe(element);
  page.plots.add(plot);

  function remove() {
    resizes.disconnect();
    page.plots.delete(plot);
    page.plotly?.purge(element);
    if (page.plotly || !asked) return;
    // Its answer will never come, so another chart has to ask.
    page.askAfter = 0;
    plotAll();
  }
  return { plot, remove };
}
