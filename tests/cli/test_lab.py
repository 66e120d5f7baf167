import json
import os
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from buckshot.cli import lab

NOTEBOOKS = Path(__file__).resolve().parents[2] / "notebooks"


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """The notebooks of an installed package, seen from an empty working folder."""
    folder = tmp_path / "site-packages/buckshot/notebooks"
    folder.mkdir(parents=True)
    release(folder, b"first")
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    return folder


def release(folder, content):
    for name in ("01-a.ipynb", "02-b.ipynb"):
        (folder / name).write_bytes(content)


def contents(folder):
    return [path.read_bytes() for path in sorted(folder.glob("*.ipynb"))]


def served_names(address, process):
    """Jupyter announces its address a moment before it listens there."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while process.poll() is None:
        try:
            with direct.open(address, timeout=60) as reply:
                return {entry["name"] for entry in json.load(reply)["content"]}
        except urllib.error.URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError):
                raise
            time.sleep(0.1)
    pytest.fail("JupyterLab stopped")


def test_a_checkout_is_opened_in_place():
    assert lab.working_notebooks(NOTEBOOKS) == NOTEBOOKS


def test_an_installed_package_is_copied_once(shipped, monkeypatch):
    folder = lab.working_notebooks(shipped)
    assert folder == Path.cwd() / "buckshot-notebooks"
    assert contents(folder) == [b"first", b"first"]
    monkeypatch.chdir(folder)
    assert lab.working_notebooks(shipped) == folder


def test_an_upgrade_replaces_only_what_was_not_edited(shipped, capsys):
    folder = lab.working_notebooks(shipped)
    (folder / "01-a.ipynb").write_bytes(b"mine")
    lab.working_notebooks(shipped)
    assert capsys.readouterr().err == ""
    for content in (b"second", b"third"):
        release(shipped, content)
        lab.working_notebooks(shipped)
        assert contents(folder) == [b"mine", content]
        assert "Kept your 01-a.ipynb" in capsys.readouterr().err


def test_with_a_damaged_record_nothing_is_overwritten(shipped):
    folder = lab.working_notebooks(shipped)
    (folder / lab.RECORD_NAME).write_bytes(b"{")
    (folder / "01-a.ipynb").write_bytes(b"mine")
    (folder / "02-b.ipynb").unlink()
    release(shipped, b"second")
    assert contents(lab.working_notebooks(shipped)) == [b"mine", b"second"]


def test_it_starts_on_the_first_notebook_unless_sent_elsewhere(shipped):
    assert "--LabApp.default_url=/lab/tree/01-a.ipynb" in lab.jupyter_options(shipped, [])
    elsewhere = " ".join(lab.jupyter_options(shipped, ["--notebook-dir", "mine"]))
    assert "root_dir" not in elsewhere
    assert "default_url" not in elsewhere


def test_jupyterlab_serves_the_notebooks_on_loopback(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path) for name in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--port", str(port), "--ServerApp.port_retries=0"]
    with subprocess.Popen(
        [sys.executable, "-m", "buckshot", "lab", *options],
        env=os.environ | folders,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            assert any("To access the server" in line for line in process.stderr)
            [info] = tmp_path.glob("jpserver-*.json")
            server = json.loads(info.read_text(encoding="utf-8"))
            assert server["url"] == f"http://127.0.0.1:{port}/"
            listed = served_names(f"{server['url']}api/contents?token={server['token']}", process)
            assert listed >= {path.name for path in NOTEBOOKS.glob("[0-9_]*.*")}
        finally:
            process.kill()


def test_only_unedited_copies_are_trusted(shipped, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    ours = min(NOTEBOOKS.glob("*.ipynb")).read_bytes()
    release(shipped, ours)
    folder = lab.working_notebooks(shipped)
    (folder / "02-b.ipynb").write_bytes(ours.replace(b"Editor", b"Edited"))
    lab.trust(lab.unedited_notebooks(shipped, folder))
    notebooks = [nbformat.read(path, 4) for path in sorted(folder.glob("*.ipynb"))]
    assert list(map(NotebookNotary().check_signature, notebooks)) == [True, False]


def test_in_a_checkout_only_what_git_holds_is_unedited(shipped):
    assert lab.unedited_notebooks(shipped, shipped) == []
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Ship"]):
        subprocess.run(["git", *command], cwd=shipped.parent, check=True, capture_output=True)
    (shipped / "02-b.ipynb").write_bytes(b"edited")
    (shipped / "03-downloaded.ipynb").write_bytes(b"first")
    assert lab.unedited_notebooks(shipped, shipped) == [shipped / "01-a.ipynb"]


def test_encryption_is_not_asked_of_a_jupyter_client_that_lacks_it(tmp_path, monkeypatch):
    only_the_server = "buckshot.publish.connection.can_encrypt"
    monkeypatch.setattr(only_the_server, lambda manager: "jupyter_server" in manager.__module__)
    assert not any("transport_encryption" in option for option in lab.jupyter_options(tmp_path, []))
