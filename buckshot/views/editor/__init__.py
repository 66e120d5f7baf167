"""The position editor: a drawn table, its line of notation, its settings and the ranked moves."""
