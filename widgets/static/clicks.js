// Copies an editor's `_cell_edits` into the metadata of the cell that made it.

const METADATA_KEY = "buckshot";
const KEPT = "The cell keeps this when it is run again, saved or published. Reset returns to its code.";
const NOT_KEPT = "Only JupyterLab keeps it. Here, paste the line into the cell.";

function storeEdits(cell, { editor, version, changes }) {
  const before = cell.getMetadata(METADATA_KEY)?.editors ?? {};
  const editors = { ...before, [editor]: changes };
  if (!Object.keys(changes).length) delete editors[editor];
  if (JSON.stringify(editors) === JSON.stringify(before)) return;
  if (Object.keys(editors).length) cell.setMetadata(METADATA_KEY, { version, editors });
  else cell.deleteMetadata(METADATA_KEY);
}

onRender.push((model, el) => {
  const note = el.appendChild(document.createElement("div"));
  note.className = "bs bs-kept";
  note.style.cssText = "padding: 6px 4px 4px; color: var(--bs-muted); font-size: 12px";

  function update() {
    const edits = model.get("_cell_edits");
    const cells = model.widget_manager?.context?.model?.cells ?? [];
    const cell = Array.from(cells).find((each) => each.id === edits.cell);
    if (cell && hasKernel(el)) storeEdits(cell, edits);
    const changed = Object.keys(edits.changes ?? {}).join(", ");
    note.textContent = `Changed by clicks: ${changed}. ${cell ? KEPT : NOT_KEPT}`;
    note.hidden = !edits.cell || !changed;
  }
  model.on("change:_cell_edits", update);
  update();
});
