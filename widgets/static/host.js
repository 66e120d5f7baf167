// Connects a view's script, which comes before this one, to its widget's model.

// A widget's own script adds functions of (model, el) here, to run when it is shown.
const onRender = [];

const NO_KERNEL = "Disconnected: the kernel that ran this has stopped. This is its last screen. Run the cell to use it again.";
const NO_SERVER = "Disconnected: Jupyter is not answering. Trying to reconnect…";

// ipywidgets gives the element this class if its model has no kernel.
const DISCONNECTED = "jupyter-widgets-disconnected";
const hasKernel = (el) => !el.classList.contains(DISCONNECTED);

function render({ model, el }) {
  // Without this, JupyterLab takes Enter, the arrows and letters for its own commands.
  el.dataset.lmSuppressShortcuts = "true";
  // It would still take the keys that move a slider or a menu.
  el.addEventListener("keydown", (event) => {
    const moves = /^(Arrow|Page|Home$|End$)/.test(event.key);
    if (moves && event.target.matches("input, select, [role=log]")) event.stopPropagation();
  });

  // The view owns every child of its root, so a widget's own script adds elements beside it.
  const view = mountView(el.appendChild(document.createElement("div")), {
    send: (aimedAt, message) => model.send([aimedAt, message]),
    askForPlotly: () => hasKernel(el) && model.send("plotly"),
  });
  const draw = () => view.draw(model.get("markup"));
  model.on("change:markup", draw);
  model.on("msg:custom", (_message, [source]) => {
    const module = { exports: {} };
    new Function("module", "exports", "define", new TextDecoder().decode(source))(module, module.exports);
    receivePlotly(module.exports);
  });

  const session = model.widget_manager?.context?.sessionContext;
  function showConnection() {
    const hasServer = (session?.session?.kernel?.connectionStatus ?? "connected") === "connected";
    view.setOffline(hasKernel(el) ? (hasServer ? null : NO_SERVER) : NO_KERNEL);
  }
  // A kernel never comes back. anywidget removes the listener with which ipywidgets would mark that.
  model.on("comm_live_update", () => {
    el.classList.add(DISCONNECTED);
    showConnection();
  });
  session?.connectionStatusChanged.connect(showConnection);

  draw();
  showConnection();
  onRender.forEach((run) => run(model, el));
  return () => {
    session?.connectionStatusChanged.disconnect(showConnection);
    view.unmount();
  };
}

export default { initialize: ({ model }) => watchNotebook(model.widget_manager), render };
