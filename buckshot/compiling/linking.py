"""Compiling a kernel and all that it calls as one program.

Left alone, numba optimises and assembles every function together with everything beneath it, so
the innermost code is compiled once for each level of callers. That is most of the wait.
"""

from __future__ import annotations

import copy
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """Code that stays as LLVM's input until a kernel takes it in. Python cannot call it."""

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


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    """A kernel. LLVM is told that nothing else calls its parts, so it may change how they call."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.enable_object_caching()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class PartCompiler(Compiler):  # type: ignore[misc]
    library_class: type = _Part

    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = self.library_class(codegen, function.__qualname__)
        return super().compile_extra(function)


class KernelCompiler(PartCompiler):
    library_class = _Whole
