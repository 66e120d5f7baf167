// Keeps the data folder of Pyodide's file system in IndexedDB. Only the files that this tab has
// changed are written or deleted, so tabs cannot erase each other's rounds.

const DATA_FOLDER = "/data";

const finished = (request, event) =>
  new Promise((resolve, reject) => {
    request.addEventListener(event, () => resolve(request.result));
    for (const failure of ["error", "abort"]) request.addEventListener(failure, () => reject(request.error));
  });

// Returns a function that saves what has changed since. Either may throw if the browser refuses.
async function openStorage(FS, name) {
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "path" });
  const database = await finished(opening, "success");
  const stored = await finished(database.transaction("files").objectStore("files").getAll(), "success");
  for (const { path, bytes, modified } of stored) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes);
    FS.utime(path, modified, modified);
  }

  // Python replaces a file by renaming a new one over it, so a changed file has a new inode.
  function* inodes(folder) {
    for (const entry of FS.readdir(folder).filter((entry) => !entry.startsWith("."))) {
      const path = `${folder}/${entry}`;
      const { mode, ino } = FS.stat(path);
      if (FS.isDir(mode)) yield* inodes(path);
      else yield [path, ino];
    }
  }

  let saved = new Map(inodes(DATA_FOLDER));
  return async function saveChanges() {
    const present = new Map(inodes(DATA_FOLDER));
    const changed = [...new Set([...saved.keys(), ...present.keys()])].filter((path) => saved.get(path) !== present.get(path));
    if (!changed.length) return;
    const transaction = database.transaction("files", "readwrite");
    const files = transaction.objectStore("files");
    for (const path of changed) {
      if (present.has(path)) files.put({ path, bytes: FS.readFile(path), modified: +FS.stat(path).mtime });
      else files.delete(path);
    }
    await finished(transaction, "complete");
    saved = present;
  };
}
