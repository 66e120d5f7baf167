from .horizon_store import lacks_fit as lacks_fit
from .search import compile_kernels as compile_kernels
from .search import is_compiled as is_compiled
