// Shows a view as a whole page. The script that follows connects it to its host.

if (matchMedia("(prefers-color-scheme: dark)").matches) document.documentElement.classList.add("theme-dark");

function loadPlotly() {
  const script = Object.assign(document.createElement("script"), { src: "plotly.js" });
  script.onload = () => receivePlotly(window.Plotly);
  document.head.append(script);
}

function mountPage(send) {
  const main = document.querySelector("main");
  const view = mountView(main, { send, askForPlotly: loadPlotly });

  function draw(markup) {
    const hadKeys = main.querySelector("[data-keys]");
    view.draw(markup);
    // Nothing else on the page wants the keys, so a screen that has some gets them at once.
    if (!hadKeys) main.querySelector("[data-keys]")?.focus({ preventScroll: true });
  }
  return { ...view, draw };
}
