"""Agent files to copy, with `buckshot risk starters`. They run only as agents."""
