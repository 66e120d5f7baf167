"""The game's vocabulary: frozen, validated values that need no compiler."""
