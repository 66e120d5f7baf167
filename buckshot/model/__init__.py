"""The game's immutable, validated values: positions, rules, moves and events. None needs numba."""
