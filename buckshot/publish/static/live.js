// Makes each editor's still start the editor. Nothing of the runtime is fetched until then.

const { runtime, workbench } = document.currentScript.dataset;
const stills = [...document.querySelectorAll(".live-editor")];
const create = (name, properties) => Object.assign(document.createElement(name), properties);
const note = (textContent) => create("div", { className: "bs-note bs-warning", textContent });

// The page's editors share one worker, and so one horizon for each set of rules: the author's last.
const fits = Object.fromEntries(stills.filter(({ dataset }) => dataset.fit).map(({ dataset }) => [dataset.fitName, dataset.fit]));

// At the end of the page, since the styles inside each still would otherwise override the editor's.
const load = (element) =>
  new Promise((onload, onerror) => document.body.append(Object.assign(element, { onload, onerror })));
let loading;

async function start(still, button) {
  still.tabIndex = -1;
  still.focus({ preventScroll: true }); // The button is about to go.
  Object.assign(button, { disabled: true, textContent: "Loading…" });
  try {
    await (loading ??= Promise.all([
      load(create("link", { rel: "stylesheet", href: `${runtime}/screens.css` })),
      load(create("script", { src: `${runtime}/screens.js` })),
    ]));
  } catch {
    return button.replaceWith(note("The editor did not load. Reload the page to try again."));
  }
  const { link, fit, fitName } = still.dataset;
  if (fit !== fits[fitName]) still.after(note("The report's numbers here came from an earlier fit of the horizon, so the editor's may differ."));
  buckshot.openEditor(still, link, { files: fits, site: workbench && new URL(workbench, location).href });
}

for (const still of stills) {
  if (location.protocol === "file:") {
    still.append(note("A still picture: browsers cannot run the editor from a file on disk. It works when this page comes from a web host."));
  } else {
    const button = create("button", { className: "start", type: "button", textContent: "Click to edit" });
    still.prepend(button);
    still.addEventListener("click", () => start(still, button), { once: true });
  }
}
