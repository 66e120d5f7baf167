"""A command that serves a page, started as a user starts it."""

import contextlib
import os
import re
import subprocess
import sys


@contextlib.contextmanager
def served(folder, *arguments):
    """Yield the address that `buckshot ARGUMENTS` prints, and stop the command afterwards."""
    homes = {f"JUPYTER_{name}_DIR": str(folder) for name in ("CONFIG", "DATA", "RUNTIME")}
    with subprocess.Popen(
        [sys.executable, "-m", "buckshot", *arguments, "--no-browser"],
        cwd=folder,
        env=os.environ | homes | {"BUCKSHOT_DATA_DIR": str(folder)},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/\?token=\w+", process.stdout.readline())[0]
        finally:
            process.terminate()
