// Runs Python and the kernels. The page sends {id, open, files} for a new screen, and {id, input} for its
// messages. It gets back {progress}, {id, drawing}, {storageError} and {failure}.

import { loadPyodide } from "./pyodide.js";
import createPyodideModule from "./pyodide.asm.js";

const DOWNLOADS = ["pyodide.asm.wasm", "stdlib.zip", "packages.zip"];
const DOWNLOAD_SHARE = 0.7; // of the progress bar

const here = (name) => new URL(name, import.meta.url).href;

// Pyodide makes its own requests. This reports their progress, and sets the type that WebAssembly
// needs and that some hosts do not send.
function watchDownloads() {
  const total = DOWNLOADS.reduce((sum, name) => sum + BUILD.sizes[name], 0);
  const download = self.fetch;
  let received = 0;
  self.fetch = async (url, options) => {
    const response = await download(url, options);
    if (!response.ok) postMessage({ failure: `${url} is missing (${response.status})` });
    const counter = new TransformStream({
      transform(chunk, out) {
        postMessage({ progress: (DOWNLOAD_SHARE * (received += chunk.length)) / total });
        out.enqueue(chunk);
      },
    });
    const headers = { "Content-Type": "application/wasm" };
    return new Response(response.body.pipeThrough(counter), { status: response.status, headers });
  };
}

async function start() {
  watchDownloads();
  const [pyodide, packages] = await Promise.all([
    loadPyodide({
      indexURL: here("."),
      stdLibURL: here("stdlib.zip"),
      lockFileContents: BUILD.lock,
      createPyodideModule,
      env: { BUCKSHOT_DATA_DIR: DATA_FOLDER, BUCKSHOT_CACHE_DIR: "/tmp" },
    }),
    fetch(here("packages.zip")).then((response) => response.arrayBuffer()),
  ]);
  postMessage({ progress: 0.85 });
  pyodide.FS.mkdir(DATA_FOLDER);
  pyodide.unpackArchive(packages, "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
  self.pyodide = pyodide; // For the browser's console, tests and benchmarks.
  return pyodide.pyimport("buckshot.web.site.host");
}

const screens = new Map();
const drawings = new Map();
let saveChanges = async () => {};
let showing = Promise.resolve();

const reportStorageError = (error) => postMessage({ storageError: String(error) });

// A drawing is shown only once its files are saved, so a reload never goes back from what was seen.
function show(id, drawing) {
  drawings.set(id, drawing);
  showing = showing.then(async () => {
    const latest = drawings.get(id);
    if (!drawings.delete(id)) return;
    await saveChanges().catch(reportStorageError);
    postMessage({ id, drawing: latest });
  });
}

async function handle(host, { id, open, files = {}, input }) {
  if (open === "workbench") {
    // Sites in other folders of one host keep their rounds apart.
    await openStorage(pyodide.FS, `buckshot ${here("..")}`).then((save) => (saveChanges = save), reportStorageError);
  }
  for (const [name, text] of Object.entries(files)) {
    pyodide.FS.mkdirTree(`${DATA_FOLDER}/${name}`.replace(/\/[^/]*$/, ""));
    pyodide.FS.writeFile(`${DATA_FOLDER}/${name}`, text);
  }
  if (open) screens.set(id, host.open_screen(open, (drawing) => show(id, drawing)));
  if (input) screens.get(id)(input);
}

const starting = start();
let handling = Promise.resolve();
onmessage = ({ data }) => {
  handling = handling
    .then(async () => handle(await starting, data))
    .catch((error) => postMessage({ failure: String(error) }));
};
