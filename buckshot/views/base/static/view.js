// The browser half of a view: it shows markup, and sends clicks, keys and fields as messages.

// A game's own script adds functions of (root, send) here, to listen for more events.
const extensions = [];

const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.dataset.outcome = "Copied";
  } catch {
    // Browsers keep the clipboard from pages that are not local or secure.
    window.prompt("Copy this code:", button.dataset.copy);
  }
  setTimeout(() => delete button.dataset.outcome, 1500);
}

// The key to send to the view, or null if the page or a field should get it. Caps Lock is ignored.
function shortcut(event) {
  const { key, code, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return null;
  if (!target.closest("[data-keys]") || target.matches("input, select, textarea")) return null;
  if (/^[a-z]$/i.test(key)) return event.shiftKey ? key.toUpperCase() : key.toLowerCase();
  if (/^\d$/.test(key) || key === "Escape") return key;
  return /^Digit\d$/.test(code) ? code.at(-1) : null;
}

// Makes `root` show a view. The host gives `send(message)` and `askForPlotly()`, and calls `draw`.
function mountView(root, host) {
  const charts = mountCharts(root, host);
  const send = (control, ...value) => host.send([...JSON.parse(control.dataset.message), ...value]);
  const commit = ({ target }) => {
    if (unsent.delete(target)) send(target, target.type === "checkbox" ? target.checked : target.value);
  };

  extensions.forEach((extend) => extend(root, host.send));
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.copy) copy(button);
    else if (button?.dataset.message && button.ariaDisabled !== "true") send(button);
  });
  root.addEventListener("input", ({ target }) => unsent.add(target));
  root.addEventListener("change", commit);
  root.addEventListener("focusout", commit);
  root.addEventListener("keydown", (event) => {
    const key = shortcut(event);
    if (key) {
      host.send(["key", key]);
      event.preventDefault();
      event.stopPropagation();
    }
    // JupyterLab cancels the change event that Enter would cause in a text box.
    if (event.key === "Enter") commit(event);
    if (!(event.key in ARROWS) || !event.target.matches("button")) return;
    const buttons = [...regionOf(event.target, root).querySelectorAll("button")];
    buttons[buttons.indexOf(event.target) + ARROWS[event.key]]?.focus();
    event.preventDefault();
  });

  function draw(markup) {
    redraw(root, markup);
    charts.plot();
  }
  return { draw, unmount: charts.unmount };
}
