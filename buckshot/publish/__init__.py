"""Turns notebooks into a site that works offline. docs/publishing.md describes it."""
