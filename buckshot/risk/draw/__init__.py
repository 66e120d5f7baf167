"""RISK's map and figures."""
