"""Each screen as state, messages and markup, with no ipywidgets and no threads."""
