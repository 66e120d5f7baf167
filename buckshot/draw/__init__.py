"""Drawings of tables and rankings, in one theme. The widgets show these same drawings."""
