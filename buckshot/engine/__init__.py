"""The rules, once: numba kernels on packed states. Everything else that plays calls these."""
