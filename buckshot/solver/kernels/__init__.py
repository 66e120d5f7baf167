"""The compiled search. Nothing here allocates, or touches a Python object."""
