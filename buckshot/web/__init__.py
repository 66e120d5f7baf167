"""The web page around a view, and the server on 127.0.0.1 that hosts it."""
