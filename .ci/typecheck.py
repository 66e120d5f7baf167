"""Run `mypy --strict` on the source, laid out as it is installed.

mypy cannot follow the mapping of widgets/, data/ and notebooks/ into the package, so it checks a
copy in which they are ordinary subpackages.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "buckshot")
        shutil.copytree(ROOT / "buckshot", package)
        for name in ("widgets", "data", "notebooks"):
            shutil.copytree(ROOT / name, package / name)
        settings = ["--config-file", ROOT / "pyproject.toml", "--cache-dir", ROOT / ".mypy_cache"]
        command = [sys.executable, "-m", "mypy", "--strict", *settings, "buckshot"]
        return subprocess.call([str(part) for part in command], cwd=folder)


if __name__ == "__main__":
    sys.exit(main())
