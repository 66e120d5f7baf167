"""The kernel decorators and their back ends, numba and plain Python. No game is known here."""
