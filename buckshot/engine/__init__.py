"""The game's rules and the dealer's script, as kernels on packed states. No other copy exists."""
