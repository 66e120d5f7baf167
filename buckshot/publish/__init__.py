"""Notebooks to a site that works offline. docs/publishing.md describes it."""
