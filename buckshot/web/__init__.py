"""The web page around a view: served on 127.0.0.1, or built into a static site."""
