"""The screens that deal their own round: Play and Watch."""
