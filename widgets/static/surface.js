// The browser half of Surface. It follows redraw.js.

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

// The key as Python hears it, or nothing if it is the page's or a field's. Only Shift gives capitals.
function shortcut(event) {
  const { key, code, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return null;
  if (!target.closest("[data-keys]") || target.matches("input, select, textarea")) return null;
  if (/^[a-z]$/i.test(key)) return event.shiftKey ? key.toUpperCase() : key.toLowerCase();
  if (/^\d$/.test(key) || key === "Escape") return key;
  return /^Digit\d$/.test(code) ? code.at(-1) : null;
}

function render({ model, el }) {
  mount(el);
  const draw = () => redraw(el, model.get("markup"));
  const send = (control, ...value) => model.send([...JSON.parse(control.dataset.message), ...value]);
  const commit = ({ target }) => {
    if (unsent.delete(target)) send(target, target.type === "checkbox" ? target.checked : target.value);
  };

  el.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.copy) copy(button);
    else if (button?.dataset.message && button.ariaDisabled !== "true") send(button);
  });
  el.addEventListener("input", ({ target }) => unsent.add(target));
  el.addEventListener("change", commit);
  el.addEventListener("focusout", commit);
  el.addEventListener("keydown", (event) => {
    const key = shortcut(event);
    if (key) {
      model.send(["key", key]);
      event.preventDefault();
      event.stopPropagation();
    }
    // JupyterLab cancels the change event that Enter would cause in a text box.
    if (event.key === "Enter") commit(event);
    if (!(event.key in ARROWS) || !event.target.matches("button")) return;
    const buttons = [...el.querySelectorAll("button")];
    buttons[buttons.indexOf(event.target) + ARROWS[event.key]]?.focus();
    event.preventDefault();
  });

  model.on("change:markup", draw);
  model.on("msg:custom", draw);
  draw();
}

export default { render };
