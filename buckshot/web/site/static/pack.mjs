// Runs bytecode.py in Pyodide, under Node, in the build's working folder.

import { loadPyodide } from "./package/pyodide.mjs";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/build", process.cwd());
pyodide.runPython(`
import pathlib, sys
sys.dont_write_bytecode = True
sys.path.append("/build/packages")
from buckshot.web.site.bytecode import pack
pack(pathlib.Path("/build/packages"), pathlib.Path("/build"))
`);
