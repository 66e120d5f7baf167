"""The experiments behind the research notebooks, and their stored results."""
