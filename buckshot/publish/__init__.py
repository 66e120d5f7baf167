"""Turns notebooks into a site that works offline. docs/guide/publishing.md describes it."""
