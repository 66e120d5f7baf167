"""Jupyter widgets: views of the package's objects, with no game logic of their own."""

from buckshot.widgets.editor import Editor

__all__ = ["Editor"]
