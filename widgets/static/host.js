// Connects a view's script, which comes before this one, to its widget's model.

// A widget's own script adds functions of (model, el) here, to run when it is shown.
const onRender = [];

function render({ model, el }) {
  // Without this, JupyterLab takes Enter, the arrows and letters for its own commands.
  el.dataset.lmSuppressShortcuts = "true";
  // It would still take the keys that move a slider or a menu.
  el.addEventListener("keydown", (event) => {
    const moves = /^(Arrow|Page|Home$|End$)/.test(event.key);
    if (moves && event.target.matches("input, select, [role=log]")) event.stopPropagation();
  });

  // The view owns every child of its root, so a widget's own script adds elements beside it.
  el.classList.add("bs-host");
  const view = mountView(el.appendChild(document.createElement("div")), {
    send: (aimedAt, message) => model.send([aimedAt, message]),
    askForPlotly: () => model.send("plotly"),
  });
  const draw = () => view.draw(model.get("markup"));
  model.on("change:markup", draw);
  model.on("msg:custom", (_message, [source]) => {
    const module = { exports: {} };
    new Function("module", "exports", "define", new TextDecoder().decode(source))(module, module.exports);
    receivePlotly(module.exports);
  });
  draw();
  onRender.forEach((run) => run(model, el));
  return view.unmount;
}

export default { render };
