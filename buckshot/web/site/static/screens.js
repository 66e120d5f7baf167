// Starts the worker, and connects screens to it. A page calls `buckshot.openWorkbench` or `openEditor`.

const WORKER_URL = new URL("worker.js", document.currentScript.src);
const FROM_DISK = "This cannot run from a file on disk, since browsers start no workers there. Put its folder on a web host, or run python -m http.server --bind 127.0.0.1 in it.";

const listeners = new Map();
let worker, failure;

function startWorker() {
  const tell = (news) => listeners.forEach((listener, id) => (news.id ?? id) === id && listener(news));
  worker = new Worker(WORKER_URL, { type: "module" });
  worker.onmessage = ({ data }) => tell(data);
  worker.onerror = ({ message }) => tell({ failure: message ?? "its script did not load" });
}

function notice(element, words) {
  const box = element.querySelector(":scope > .bs-site-notice") ?? document.createElement("div");
  element.prepend(Object.assign(box, { className: "bs bs-offline bs-site-notice", role: "alert", textContent: words }));
}

// `element` shows a still until the first drawing, when `mount(send)` makes its view.
function openScreen(element, kind, firstInput, mount, files) {
  if (location.protocol === "file:") return notice(element, FROM_DISK);
  const id = listeners.size;
  const send = (aimedAt, message) => worker.postMessage({ id, input: JSON.stringify([aimedAt, message]) });
  const bar = Object.assign(document.createElement("progress"), { className: "bs-loading", ariaLabel: "Loading the engine" });
  let view;

  listeners.set(id, (news) => {
    if (news.progress) bar.value = news.progress;
    if (news.drawing) (view ??= mount(send)).draw(news.drawing);
    if (news.failure) {
      failure = news;
      bar.remove();
      notice(element, `The engine stopped: ${news.failure}. Reload the page to try again.`);
    }
    if (news.storageError) warnOfStorage(news.storageError);
  });
  element.prepend(bar);
  if (failure) return listeners.get(id)(failure);
  if (!worker) startWorker();
  worker.postMessage({ id, open: kind, files, input: firstInput && JSON.stringify([0, firstInput]) });
}

function warnOfStorage(error) {
  const warning = document.querySelector(".bs-storage-warning");
  warning.hidden = false;
  warning.title = error;
}

function openWorkbench() {
  const link = location.hash ? ["link", location.hash] : null;
  const main = document.querySelector("main");
  if (link) {
    // The page came with the opening position. Only Python can draw the link's.
    main.querySelector("[inert]").classList.add("bs-placeholder");
    main.querySelector("input").value = new URLSearchParams(location.hash.slice(1)).get("position");
  }
  openScreen(main, "workbench", link, (send) => {
    // Only now, so that it copies the runtime from the browser's cache, and not from the network again.
    navigator.serviceWorker?.register("service-worker.js").catch(() => {});
    return mountPage(send);
  });
}

// Replaces the still in `element` with a working editor of this link's position. `files` are texts to
// put in the data folder first, by path. `site` is the address that copied links start with.
function openEditor(element, link, { files, site } = {}) {
  openScreen(element, "editor", ["link", link], (send) => mountView(element, { send, site }), files);
}

globalThis.buckshot = { openWorkbench, openEditor };
if ("workbench" in document.currentScript.dataset) openWorkbench();
