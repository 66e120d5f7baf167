// The browser half of a view: it shows markup, and sends clicks, keys and fields as messages.
// Each goes with the number of the drawing that it was aimed at: see views/base/display.py.

// A game's own script adds functions of (root) here, to listen for more events.
const extensions = [];

const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
const FIELDS = "input, select, textarea";

// A link starts with the address of the host's own site, if it has one.
async function copy(button, site) {
  const text = site && button.dataset.fragment ? site + button.dataset.fragment : button.dataset.copy;
  try {
    await navigator.clipboard.writeText(text);
    button.dataset.outcome = "Copied";
  } catch {
    // Browsers keep the clipboard from pages that are not local or secure.
    window.prompt("Copy this:", text);
  }
  setTimeout(() => delete button.dataset.outcome, 1500);
}

function saveFile({ fileName, file }) {
  const bytes = Uint8Array.from(atob(file), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000); // Safari reads it only after asking the user.
}

// Passes on the file that was picked. Its `base64` is missing if it cannot be read.
function readPicked(picker, onRead) {
  const [file] = picker.files;
  if (!file) return;
  const reader = new FileReader();
  reader.onloadend = () => onRead({ name: file.name, base64: reader.result?.replace(/^[^,]*,?/, "") });
  reader.readAsDataURL(file.slice(0, Number(picker.dataset.maxBytes)));
  picker.value = ""; // Or picking the same file again would not count as a change.
}

// The key to send to the view, or null if the page or a field should get it. Caps Lock is ignored.
// Where the layout gives no Latin letter or digit, the key's place on the keyboard decides.
function shortcut(event) {
  const { key, code, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return null;
  if (!target.closest("[data-keys]") || target.matches(FIELDS)) return null;
  if (key === "Escape") return key;
  const name = /^[a-z\d]$/i.test(key) ? key : /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  return name ? (event.shiftKey ? name.toUpperCase() : name.toLowerCase()) : null;
}

// Makes `parent` show a view. The host gives `send(aimedAt, message)` and `askForPlotly()`, and may give
// `site`, the address that copied links start with. It calls `draw`, and `setOffline` with the words
// to show while it cannot reach the view, or else null.
function mountView(parent, host) {
  const banner = Object.assign(document.createElement("div"), { className: "bs bs-offline", role: "alert" });
  const root = document.createElement("div");
  parent.replaceChildren(banner, root);
  const charts = mountCharts(root, host);

  const drawing = () => Number(root.firstElementChild?.dataset.drawing);
  const isOnline = () => !banner.textContent;
  const post = (aimedAt, message) => isOnline() && host.send(aimedAt, message);
  const send = (control, aimedAt, ...value) => post(aimedAt, [...JSON.parse(control.dataset.message), ...value]);
  const controlAt = ({ target }) => (target.matches(FIELDS) ? null : target.closest("[data-message]"));

  // The press that a click completes. The screen may have changed in between.
  let press = {};
  // The message of the first click of a double or triple click.
  let firstMessage;
  // A slider that is being dragged sends its next value only once the last has been drawn.
  let sliding = null;
  // The names of the files that this page has asked for. Another page on the same view must not save them.
  const downloads = new Set();

  function click(event) {
    const control = controlAt(event);
    const message = control?.dataset.message;
    const byPointer = event.detail > 0;
    if (event.detail <= 1) firstMessage = message;
    if (!control || control.ariaDisabled === "true" || (byPointer && press.message !== message)) return;
    if (event.detail > 1 && !(message === firstMessage && "repeats" in control.dataset)) return;
    if (!root.contains(document.activeElement)) control.focus({ preventScroll: true }); // Safari does not.
    if (control.dataset.downloads) downloads.add(control.dataset.downloads);
    send(control, byPointer ? press.drawing : drawing());
  }

  function commit(field) {
    if (!unsent.has(field) || !isOnline()) return;
    if (field.type === "file") readPicked(field, (file) => send(field, drawing(), file));
    else send(field, unsent.get(field), field.type === "checkbox" ? field.checked : field.value);
    unsent.delete(field);
    if ("submits" in field.dataset) field.value = "";
  }

  function slide(slider) {
    sliding = { slider, value: slider.value };
    send(slider, drawing(), slider.value);
  }

  extensions.forEach((extend) => extend(root));
  root.addEventListener("pointerdown", (event) => {
    press = { drawing: drawing(), message: controlAt(event)?.dataset.message };
  });
  root.addEventListener("click", (event) => {
    const copier = event.target.closest("[data-copy]");
    if (copier) copy(copier, host.site);
    else click(event);
  });
  root.addEventListener("input", ({ target }) => {
    if (!target.dataset.message) return;
    if (!unsent.has(target)) unsent.set(target, drawing());
    if (target.type === "range" && !sliding) slide(target);
  });
  for (const name of ["change", "focusout"]) {
    root.addEventListener(name, ({ target }) => "submits" in target.dataset || commit(target));
  }
  root.addEventListener("keydown", (event) => {
    const { target } = event;
    const key = shortcut(event);
    const control = controlAt(event);
    const activates = control && (event.key === "Enter" || event.key === " ");
    if (key) {
      post(drawing(), ["key", key]);
      event.stopPropagation();
    } else if (event.key === "Enter" && target.matches("input:not([type=file])")) {
      // A refused text can be sent again, and JupyterLab cancels the change event of this key.
      if (!unsent.has(target) && target.ariaInvalid === "true") unsent.set(target, drawing());
      commit(target);
    } else if (activates && event.repeat && !("repeats" in control.dataset)) {
      // A key that is held down presses its button once.
    } else if (activates && !target.matches("button")) {
      target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    } else if (event.key in ARROWS && target.matches("button")) {
      const buttons = [...regionOf(target, root).querySelectorAll("button")];
      buttons[buttons.indexOf(target) + ARROWS[event.key]]?.focus();
    } else return;
    event.preventDefault();
  });

  function draw(markup) {
    redraw(root, markup);
    const offer = root.querySelector("[data-file]");
    if (downloads.delete(offer?.dataset.fileName)) {
      saveFile(offer.dataset);
      send(offer, drawing());
    }
    if (!sliding) charts.plot(); // Plotly is too slow to follow a drag. The release draws again.
    const { slider, value } = sliding ?? {};
    sliding = null;
    if (slider && unsent.has(slider) && slider.value !== value) slide(slider);
  }

  function setOffline(words) {
    if (banner.textContent !== (words ?? "")) banner.textContent = words;
  }
  return { draw, setOffline, unmount: charts.unmount };
}
