"""The static site: the views, run by Pyodide in a browser's worker."""
