"""A command that serves a page, started as a user starts it."""

import contextlib
import os
import re
import subprocess
import sys
from typing import NamedTuple


class Server(NamedTuple):
    address: str
    process: subprocess.Popen


@contextlib.contextmanager
def served(folder, *arguments):
    """Run `buckshot ARGUMENTS` with its data in `folder`, and kill it afterwards."""
    with subprocess.Popen(
        [sys.executable, "-m", "buckshot", *arguments, "--no-browser"],
        cwd=folder,
        env=os.environ | {"BUCKSHOT_DATA_DIR": str(folder)},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/\?token=\S+", process.stdout.readline())
            yield Server(address[0], process)
        finally:
            process.kill()
