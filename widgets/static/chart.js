// The browser half of Chart. It follows plotly.js.

function render({ model, el }) {
  el.classList.add("bs");
  const element = el.appendChild(document.createElement("div"));
  element.ariaHidden = "true";
  const chart = mountChart(element, model, () => model.get("figure"));
  model.on("change:figure", chart.plot);
  chart.plot();
  return chart.remove;
}

export default { render };
