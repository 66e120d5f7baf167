"""Turns kernels that numba has compiled into one WebAssembly module, for `wasm_backend` to load.

numba's LLVM IR is given a new target, so the kernels exist once. That IR was optimised for 8-byte
pointers, and WebAssembly's have 4. It stays correct as long as no record holds a pointer, and the
browser tests compare the answers.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm
from numba import types

from buckshot.common.errors import BuckshotError
from buckshot.compiling.wasm_backend import MODULE_FILE, SIGNATURES_FILE, exported_name

_TRIPLE = "wasm32-unknown-emscripten"
_FEATURES = "+mutable-globals,+bulk-memory,+sign-ext,+nontrapping-fptoint"
_LINKER_OPTIONS = (
    "-shared",
    "--experimental-pic",
    "--export-all",
    "--allow-undefined",
    "--strip-all",
)
_FORMAT_CODES = {types.int64: "q", types.float64: "d", types.none: ""}


def find_linker() -> str:
    if linker := shutil.which("wasm-ld"):
        return linker
    raise BuckshotError(
        "this needs wasm-ld, LLVM's linker, on PATH. Install it with `sudo apt install lld`, "
        "`brew install lld`, `conda install -c conda-forge lld` or `winget install LLVM.LLVM`"
    )


def wasm_files(kernels: Sequence[Any]) -> dict[str, bytes]:
    """Return the files that `wasm_backend` needs for these kernels, which must be loaded."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(_TRIPLE).create_target_machine(
        features=_FEATURES, opt=2, reloc="pic", codemodel="default"
    )
    objects, signatures = {}, {}
    for kernel in kernels:
        name, [compiled] = exported_name(kernel.py_func), kernel.overloads.values()
        objects[name] = machine.emit_object(_retargeted(compiled, name, machine))
        signatures[name] = [
            "".join(map(_format_of, compiled.signature.args)),
            _format_of(compiled.signature.return_type),
        ]
    return {MODULE_FILE: _link(objects), SIGNATURES_FILE: json.dumps(signatures).encode()}


def _retargeted(compiled: Any, name: str, machine: Any) -> Any:
    """Return a kernel's IR for WebAssembly, without its CPython wrapper, exporting only `name`."""
    module = compiled.library._get_module_for_linking().clone()
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    entry = llvm.parse_assembly(
        _entry_point(name, module.get_function(compiled.fndesc.mangled_name))
    )
    entry.triple, entry.data_layout = module.triple, module.data_layout
    module.link_in(entry)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != name:
            value.linkage = llvm.Linkage.internal
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
    builder.getModulePassManager().run(module, builder)
    return module


def _entry_point(name: str, function: Any) -> str:
    """Return IR that calls a kernel with the 8-byte words of a buffer, and puts its result there.

    A call through ctypes is slow for each argument, and numba passes an array as seven or more.
    """
    result, error, *kinds = (str(argument.type) for argument in function.arguments)
    loads = "".join(
        f"%at{n} = getelementptr i64, ptr %words, i32 {n}\n%word{n} = load {kind}, ptr %at{n}\n"
        for n, kind in enumerate(kinds)
    )
    arguments = ", ".join(f"{kind} %word{n}" for n, kind in enumerate(kinds))
    return f"""
        declare i32 @"{function.name}"({", ".join([result, error, *kinds])})
        define i32 @{name}(ptr %words) {{
            %error = alloca i64
            {loads}
            %status = call i32 @"{function.name}"(ptr %words, ptr %error, {arguments})
            ret i32 %status
        }}
    """


def _format_of(kind: Any) -> str:
    """Return the `struct` codes of the words that stand for a value of this numba type."""
    if isinstance(kind, types.Array):
        return "q" * (5 + 2 * int(kind.ndim))
    if isinstance(kind, types.BaseTuple):
        return "".join(map(_format_of, kind))
    return _FORMAT_CODES[kind]


def _link(objects: dict[str, bytes]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for name, code in objects.items():
            Path(folder, name).write_bytes(code)
        command = [find_linker(), *_LINKER_OPTIONS, *objects, "-o", MODULE_FILE]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise BuckshotError(f"wasm-ld failed: {done.stderr.strip()}")
        return Path(folder, MODULE_FILE).read_bytes()
