"""What a seat knows: a request for advice, its view, and the states that a position could be."""
