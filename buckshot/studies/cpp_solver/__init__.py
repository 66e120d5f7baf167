"""Notebook 4: the C++ solver's published results, and our replication of them."""
