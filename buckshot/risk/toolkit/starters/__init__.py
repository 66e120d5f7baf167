"""Example agent files, which `buckshot risk starters` copies. They cannot be imported."""

import os
from importlib import resources
from pathlib import Path

from buckshot.common import storage

STARTERS = ("random_ai.py", "attacker_ai.py", "greedy_ai.py")


def copy_starters(folder: storage.PathLike = ".") -> list[Path]:
    """Copy the starter agents without overwriting any file, and return the new paths."""
    shipped = resources.files(__name__)
    missing = [Path(folder, name) for name in STARTERS if not os.path.lexists(Path(folder, name))]
    for path in missing:
        storage.write_bytes(path, (shipped / path.name).read_bytes())
    return missing
