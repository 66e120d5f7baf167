"""The model in which every seat plays for its own win: a value network under a short search."""
