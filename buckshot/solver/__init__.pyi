from .horizon_store import lacks_fit as lacks_fit
from .searches import compile_kernels as compile_kernels
from .searches import is_compiled as is_compiled
