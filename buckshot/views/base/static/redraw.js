// Redraws by patching the elements in place, so that focus and a click in progress survive.

const CONTROLS = "button:enabled, input, select, summary";

// Fields that hold text which has not been sent to the view yet.
const unsent = new WeakSet();

const regionOf = (element, root) => element.closest("[data-region]") ?? root;

function redraw(root, markup) {
  const focused = root.contains(document.activeElement) ? document.activeElement : root;
  const region = regionOf(focused, root);
  const message = focused.dataset.message;
  const place = [...region.querySelectorAll(CONTROLS)].indexOf(focused);

  const template = document.createElement("template");
  template.innerHTML = markup;
  patchChildren(root, template.content);

  if (place < 0) return;
  const controls = [...region.querySelectorAll(CONTROLS)];
  const matches = (control) => control.dataset.message === message;
  if (controls.includes(focused) && matches(focused)) return;
  const target = (message && controls.find(matches)) ?? controls[place] ?? controls.at(-1);
  target?.focus({ preventScroll: true });
}

function patchChildren(parent, wantedParent) {
  const wanted = [...wantedParent.childNodes];
  const nameOf = (node) => node.dataset?.region;
  const names = wanted.map(nameOf);
  for (const node of [...parent.children]) {
    if (nameOf(node) && !names.includes(nameOf(node))) node.remove();
  }
  wanted.forEach((node, index) => {
    const present = parent.childNodes[index] ?? null;
    if (!present || nameOf(present) !== nameOf(node)) parent.insertBefore(node, present);
    else if (present.nodeName !== node.nodeName) present.replaceWith(node);
    else if (node.nodeType === Node.ELEMENT_NODE) patchElement(present, node);
    else if (present.nodeValue !== node.nodeValue) present.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function patchElement(element, wanted) {
  if (element.dataset.figure && wanted.dataset.figure) {
    element.dataset.figure = wanted.dataset.figure; // The rest of this element is plotly's.
    return;
  }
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
