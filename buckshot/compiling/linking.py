"""Compiling a kernel and all that it calls as one program.

By default numba optimises and assembles every function together with everything beneath it, so
the innermost code is compiled once for each level of callers. That takes most of the time.
"""

from __future__ import annotations

import copy
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Code that stays as LLVM IR until it is linked into a kernel. Python cannot call it."""

    def __init__(self, codegen: Any, name: str) -> None:
        codegen = copy.copy(codegen)
        codegen.set_env = lambda *_: None  # there is no machine code to write that address into
        super().__init__(codegen, name)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code. Its parts get internal linkage, so LLVM may change their signatures."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.enable_object_caching()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class PartCompiler(Compiler):  # type: ignore[misc]
    """The compiler of helpers and routines."""

    library_class: type = _PartLibrary

    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = self.library_class(codegen, function.__qualname__)
        return super().compile_extra(function)


class KernelCompiler(PartCompiler):
    """The compiler of kernels."""

    library_class = _KernelLibrary
