"""The files that must agree with each other, and the manual's examples."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from buckshot import Position, Rules

ROOT = Path(__file__).resolve().parents[2]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", read(name), re.MULTILINE | re.DOTALL)
    assert found
    return found


def test_the_conda_environment_has_every_requirement():
    project = tomllib.loads(read("pyproject.toml"))["project"]
    required = {*project["dependencies"], *project["optional-dependencies"]["test"]}
    assert required <= set(re.findall(r"- (\S+)", read("environment.yml")))


def test_every_package_is_listed_for_the_wheel():
    # An editable install finds an unlisted package, so no other test would notice.
    folders = tomllib.loads(read("pyproject.toml"))["tool"]["setuptools"]
    found = {
        ".".join([package, *module.parent.relative_to(ROOT / folder).parts])
        for package, folder in folders["package-dir"].items()
        for module in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(folders["packages"])


def test_the_powershell_commands_are_the_same_commands():
    commands = [block for block in blocks("README.md", "sh") if block.startswith("python3")]
    translated = "".join(commands).replace("python3", "python").replace(" &&", ";")
    assert blocks("README.md", "powershell") == [translated.replace("/bin/", "\\Scripts\\")]


@pytest.mark.parametrize(("options", "code"), [([], 0), (["--no-skips"], 1)])
def test_ci_lets_no_test_skip(tmp_path, options, code):
    shutil.copy(ROOT / "conftest.py", tmp_path)
    (tmp_path / "test_it.py").write_bytes(b"import pytest\ndef test_it(): pytest.skip()\n")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-o", "addopts=", *options],
        cwd=tmp_path,
        capture_output=True,
        env={name: value for name, value in os.environ.items() if name != "PYTEST_ADDOPTS"},
    )
    assert run.returncode == code


def test_the_example_positions_are_canonical():
    for line in "".join(blocks("docs/reference/notation.md", "text")).splitlines():
        assert str(Position.parse(line)) == line


def test_the_example_rules_file_loads(tmp_path):
    (tmp_path / "rules.json").write_text(
        blocks("docs/reference/formats.md", "json")[0], encoding="utf-8"
    )
    assert Rules.load(tmp_path / "rules.json").changes()
