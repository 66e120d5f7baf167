// Redraws by patching the elements in place, so that focus and a click in progress survive.

// Each field whose text has not been sent yet, with the drawing at which its typing began.
const unsent = new WeakMap();

// For each root: the scene that each of its stages last showed, and when that began.
const scenes = new WeakMap();

const regionOf = (element, root) => element.closest("[data-region]") ?? root;

// What the user must see when it appears: an error, a question, or an element with `data-reveal`.
function notices(root) {
  const elements = [...root.querySelectorAll("[role=alert], [data-reveal]")];
  return new Map(elements.map((element) => [element.dataset.reveal ?? element.textContent, element]));
}

function redraw(root, markup) {
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  const name = focused && regionOf(focused, root).dataset.region;
  const [message, label] = [focused?.dataset.message, focused?.ariaLabel];
  const shown = notices(root);

  const template = document.createElement("template");
  template.innerHTML = markup;
  patchChildren(root, template.content);
  timeAnimations(root);

  if (!focused) return;
  if (!root.contains(focused) || focused.dataset.message !== message) {
    refocus(root.querySelector(`[data-region="${name}"]`) ?? root, message, label);
  }
  for (const [words, element] of notices(root)) {
    if (words && !shown.has(words)) element.scrollIntoView({ block: "nearest" });
  }
}

// The CSS animations inside an element with `data-stage` share a clock, which starts again when its
// `data-scene` changes. So each scene plays once, however its elements are patched or replaced.
function timeAnimations(root) {
  const element = root.querySelector("[data-stage]");
  if (!element) return;
  const { stage, scene } = element.dataset;
  const shown = scenes.get(root) ?? {};
  if (shown[stage]?.scene !== scene) shown[stage] = { scene, start: performance.now() };
  scenes.set(root, shown);
  for (const animation of element.getAnimations({ subtree: true })) animation.startTime = shown[stage].start;
}

// The focus never passes to whichever button took the old one's place, or a second Enter would press it.
function refocus(region, message, label) {
  const controls = [...region.querySelectorAll("[data-message]")];
  const target =
    controls.find((control) => control.dataset.message === message) ??
    controls.find((control) => label && control.ariaLabel === label) ??
    region.querySelector("[data-autofocus]") ??
    region.querySelector("[data-keys]") ??
    Object.assign(region, { tabIndex: -1 });
  target.focus({ preventScroll: true });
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
  // What has been typed in a field is no part of the comparison.
  if (element.isEqualNode(wanted) && !element.matches(FIELDS) && !element.querySelector(FIELDS)) return;
  if (element.dataset.figure && wanted.dataset.figure) {
    element.dataset.figure = wanted.dataset.figure; // The rest of this element is plotly's.
    return;
  }
  const { value, checked } = wanted;
  for (const name of element.getAttributeNames()) {
    const isKept = name === "open" || (name === "tabindex" && element.dataset.region);
    if (!isKept && !wanted.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  patchChildren(element, wanted);
  if (element.matches(FIELDS) && !unsent.has(element)) {
    if (element.type === "checkbox") element.checked = checked;
    else if (element.value !== value) element.value = value;
  }
}
