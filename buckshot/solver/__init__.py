"""The expectiminimax search, and the advice that it gives."""

from buckshot.solver.question import DealNotEnumerableError
from buckshot.solver.search import SearchCancelled, compile_kernels, is_compiled

__all__ = ["DealNotEnumerableError", "SearchCancelled", "compile_kernels", "is_compiled"]
