// Copies a Keeper's `changes` into the metadata of the cell that made its editor.

const KEY = "buckshot";
const KEPT = "Save the notebook to publish this. Running the cell again resets it.";
const NOT_KEPT = "Only JupyterLab keeps clicks for publishing. Here, paste the line into the cell.";

function store(cell, { editor, version }, changes) {
  const before = cell.getMetadata(KEY)?.editors ?? {};
  const editors = { ...before, [editor]: changes };
  if (!Object.keys(changes).length) delete editors[editor];
  if (JSON.stringify(editors) === JSON.stringify(before)) return;
  if (Object.keys(editors).length) cell.setMetadata(KEY, { version, editors });
  else cell.deleteMetadata(KEY);
}

function render({ model, el }) {
  const note = el.appendChild(document.createElement("div"));
  note.className = "bs-note bs-kept";
  el.classList.add("bs");

  function keep() {
    const place = model.get("place");
    const cells = model.widget_manager?.context?.model?.cells ?? [];
    const cell = Array.from(cells).find((each) => each.id === place.cell);
    if (cell) store(cell, place, model.get("changes"));
    note.textContent = cell ? KEPT : NOT_KEPT;
  }
  model.on("change:changes", keep);
  keep();
}

export default { render };
