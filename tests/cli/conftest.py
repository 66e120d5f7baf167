from typing import NamedTuple

import pytest

from buckshot.cli import main


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def buckshot(capsys):
    """Run a command line in this process."""

    def run(*argv):
        capsys.readouterr()
        code = main([str(word) for word in argv])
        return Result(code, *capsys.readouterr())

    return run
