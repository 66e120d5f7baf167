"""What `buckshot site` does when its tools or downloads are wrong. tests/browser runs the site."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import pytest

from buckshot import BuckshotError, cli
from buckshot.web.site import downloads

GOOD = downloads.Download("x.whl", hashlib.sha256(b"good").hexdigest(), "pip", "download x")


@pytest.mark.parametrize(("tool", "package"), [("wasm-ld", "lld"), ("node", "nodejs")])
def test_a_missing_tool_is_named_with_how_to_install_it(
    tool, package, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(shutil, "which", lambda name: None if name == tool else name)
    assert cli.main(["site", "--out", str(tmp_path / "site")]) == 2
    message = capsys.readouterr().err
    assert f"needs {tool}" in message and f"apt install {package}" in message
    assert not (tmp_path / "site").exists()


def test_a_folder_of_other_files_is_refused_before_the_build(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    assert cli.main(["site", "--out", str(tmp_path)]) == 2
    assert "not empty" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text(encoding="utf-8") == "mine"


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """The contents that the next downloads get. None is a failure."""
    contents = []

    def run(command, cwd, **_):
        if (data := contents.pop(0)) is not None:
            Path(cwd, GOOD.name).write_bytes(data)
        return subprocess.CompletedProcess(command, int(data is None), "", "no route to host")

    monkeypatch.setenv("BUCKSHOT_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(subprocess, "run", run)
    return contents


def test_a_download_is_kept_and_fetched_again_only_if_damaged(registry):
    registry += [b"good", b"good"]
    path = downloads.fetch(GOOD, print)
    assert downloads.fetch(GOOD, print) == path and len(registry) == 1
    path.write_bytes(b"damaged")
    assert downloads.fetch(GOOD, print).read_bytes() == b"good"


@pytest.mark.parametrize(
    ("data", "cause"), [(b"evil", "wrong SHA-256"), (None, "no route to host")]
)
def test_a_bad_download_is_refused_and_not_kept(registry, tmp_path, data, cause):
    registry.append(data)
    with pytest.raises(BuckshotError, match=cause):
        downloads.fetch(GOOD, print)
    assert not list(tmp_path.rglob(GOOD.name))
