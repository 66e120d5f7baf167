"""A research workbench for Buckshot Roulette: `advise` ranks every move of a `Position`."""

import lazy_loader

from buckshot import compatibility

__version__ = "0.1.0"

# The public names are listed in __init__.pyi. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

compatibility.install()
