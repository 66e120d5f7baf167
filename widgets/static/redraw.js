// Redraws by patching the elements in place, so that focus and a click in progress survive.

const CONTROLS = "button:enabled, input, select, summary";

// Fields that hold text which the kernel has not been sent yet.
const unsent = new WeakSet();

function redraw(root, markup) {
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  const message = focused?.dataset.message;
  const place = [...root.querySelectorAll(CONTROLS)].indexOf(focused);

  const template = document.createElement("template");
  template.innerHTML = markup;
  patchChildren(root, template.content);

  if (place < 0) return;
  const controls = [...root.querySelectorAll(CONTROLS)];
  const matches = (control) => control.dataset.message === message;
  if (controls.includes(focused) && matches(focused)) return;
  const target = (message && controls.find(matches)) ?? controls[place] ?? controls.at(-1);
  target?.focus({ preventScroll: true });
}

function patchChildren(parent, wantedParent) {
  const wanted = [...wantedParent.childNodes];
  wanted.forEach((node, index) => {
    const present = parent.childNodes[index];
    if (!present) parent.append(node);
    else if (present.nodeName !== node.nodeName) present.replaceWith(node);
    else if (node.nodeType === Node.ELEMENT_NODE) patchElement(present, node);
    else if (present.nodeValue !== node.nodeValue) present.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function patchElement(element, wanted) {
  const { value, checked } = wanted;
  for (const name of element.getAttributeNames()) {
    if (name !== "open" && !wanted.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  patchChildren(element, wanted);
  if (element.matches("input, select") && !unsent.has(element)) {
    if (element.type === "checkbox") element.checked = checked;
    else if (element.value !== value) element.value = value;
  }
}

function mount(el) {
  el.classList.add("bs", "bs-widget");
  // Without this, JupyterLab takes Enter, the arrows and letters for its own commands.
  el.dataset.lmSuppressShortcuts = "true";
  // It would still take the keys that move a slider or a menu.
  el.addEventListener("keydown", (event) => {
    const moves = /^(Arrow|Page|Home$|End$)/.test(event.key);
    if (moves && event.target.matches("input, select, [role=log]")) event.stopPropagation();
  });
}
