"""The decorators that compile kernels, and the cache of compiled code."""
