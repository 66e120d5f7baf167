"""The notebooks that `buckshot lab` opens."""
