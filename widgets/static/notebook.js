// Keeps the last screen of each of our widgets in a JupyterLab notebook's `widgets` metadata.
// Without it, a notebook that is opened on a new kernel shows "model not found" in their place.

const STATE_TYPE = "application/vnd.jupyter.widget-state+json";
const VIEW_TYPE = "application/vnd.jupyter.widget-view+json";
// Every widget has its own copy of this script, and a notebook needs it once.
const IS_WATCHED = Symbol.for("buckshot.isWatched");

// The id of a widget's model, and those of its children, layout and so on.
function family(id, models, found = new Set()) {
  if (id in models && !found.has(id)) {
    found.add(id);
    const references = JSON.stringify(models[id].state).matchAll(/"IPY_MODEL_([\w-]+)"/g);
    for (const [, child] of references) family(child, models, found);
  }
  return found;
}

// Stores the outputs that show a widget of ours. Other widgets stay only if they were stored before.
function storeScreens(notebook, current) {
  const stored = notebook.getMetadata("widgets")?.[STATE_TYPE]?.state ?? {};
  const models = { ...stored, ...current.state };
  const isKept = (id) => id in stored || models[id].state._dom_classes?.includes("bs-host");
  const ids = [...notebook.cells]
    .flatMap((cell) => cell.outputs?.toJSON() ?? [])
    .map((output) => [...family(output.data?.[VIEW_TYPE]?.model_id, models)])
    .filter((members) => members.some(isKept))
    .flat();
  const state = Object.fromEntries(ids.map((id) => [id, models[id]]));
  if (ids.length) notebook.setMetadata("widgets", { [STATE_TYPE]: { ...current, state } });
  else notebook.deleteMetadata("widgets");
}

function watchNotebook(manager) {
  const context = manager?.context;
  if (!context?.saveState || manager[IS_WATCHED]) return;
  manager[IS_WATCHED] = true;

  // `get_state_sync` leaves out the widgets whose kernel has gone, so they are read at that moment.
  let orphans = {};
  async function loseKernel() {
    manager.disconnect(); // JupyterLab does this only after a restart that the user asked for.
    orphans = (await manager.get_state({ drop_defaults: true })).state;
  }
  context.sessionContext.statusChanged.connect((_session, status) => {
    if (["restarting", "autorestarting", "dead"].includes(status)) loseKernel();
  });
  context.sessionContext.kernelChanged.connect(loseKernel);
  context.saveState.connect((_context, stage) => {
    if (stage !== "started") return;
    const live = manager.get_state_sync({ drop_defaults: true });
    storeScreens(context.model, { ...live, state: { ...orphans, ...live.state } });
  });
}
