"""Build the wheel, check that it holds every file, and use each main command from it.

The wheel is installed in a new environment outside the checkout. To save time, that environment
reuses the current one's dependencies and compiled kernels.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
import tomllib
import urllib.error
import urllib.request
import venv
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOK = "01-explore-a-position"
TIMEOUT_SECONDS = 600
SHUTDOWN_SECONDS = 15

_NOT_SOURCE = shutil.ignore_patterns("__pycache__", ".*")
_PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def require(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(f"The wheel is broken: {problem}")


def build(folder: Path) -> Path:
    """Build from a copy of the source, since a leftover `build/` could hide a missing file."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    expected = set()
    for package, name in settings["tool"]["setuptools"]["package-dir"].items():
        copy = shutil.copytree(ROOT / name, folder / name, ignore=_NOT_SOURCE)
        files = (path.relative_to(copy) for path in copy.rglob("*") if path.is_file())
        expected |= {Path(*package.split("."), path).as_posix() for path in files}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    subprocess.run([*_PIP, "wheel", "--no-deps", "--wheel-dir", folder, folder], check=True)
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        missing = sorted(expected - set(archive.namelist()))
    require(not missing, f"it lacks {', '.join(missing)}")
    return wheel


def install(wheel: Path, folder: Path) -> Path:
    """Install the wheel in a new environment, and return the folder of its commands."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    subprocess.run(
        [*_PIP, "--python", folder, "install", "--no-deps", "--no-compile", wheel], check=True
    )
    # Python ignores .pth files in a folder added this way, so the checkout stays off the path.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"), "locale")
    return Path(paths["scripts"])


def sharing_environment(folder: Path) -> dict[str, str]:
    """Return variables that keep settings and data in `folder`, and share this Jupyter's files."""
    own = ("BUCKSHOT_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    return os.environ | {
        **{name: str(folder / name.lower()) for name in own},
        "JUPYTER_PATH": str(Path(sys.prefix, "share/jupyter")),
        "JUPYTERLAB_DIR": str(Path(sys.prefix, "share/jupyter/lab")),
        "PYTHONPATH": "",
    }


class User:
    """Runs the installed command in an empty folder, with these environment variables."""

    def __init__(self, commands: Path, folder: Path, environment: dict[str, str]) -> None:
        folder.mkdir()
        self.folder, self._command = folder, commands / "buckshot"
        self._environment = environment | {"PYTHONIOENCODING": "utf-8"}

    def run(self, *arguments: str) -> str:
        with self._started(arguments, errors=None) as process:
            printed = process.communicate()[0]
        require(process.returncode == 0, f"buckshot {arguments[0]} exits with {process.returncode}")
        return printed

    def visit(self, *arguments: str) -> str:
        """Start a server, and return the page at the address that it prints."""
        with self.serving(*arguments) as address:
            return _fetch(address)

    @contextlib.contextmanager
    def serving(self, *arguments: str) -> Iterator[str]:
        """Start a server, and provide the address that it prints, once it answers there."""
        with self._started([*arguments, "--no-browser"], errors=subprocess.STDOUT) as process:
            printed, lines = "", iter(process.stdout or ())
            for line in lines:
                printed += line
                if address := re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w+", line):
                    # A server stops when the pipe that it logs to is full.
                    threading.Thread(target=list, args=[lines], daemon=True).start()
                    _fetch(address[0])
                    yield address[0]
                    return
        sys.exit(f"The wheel is broken: buckshot {arguments[0]} stopped\n{printed}")

    @contextlib.contextmanager
    def _started(
        self, arguments: Sequence[str], errors: int | None
    ) -> Iterator[subprocess.Popen[str]]:
        print("+ buckshot", *arguments, flush=True)
        with subprocess.Popen(
            [self._command, *arguments],
            cwd=self.folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
            errors="replace",
        ) as process:
            watchdog = threading.Timer(TIMEOUT_SECONDS, process.kill)
            watchdog.start()
            try:
                yield process
            finally:
                watchdog.cancel()
                _stop(process)


def _stop(process: subprocess.Popen[str]) -> None:
    """Ask the process to stop, so that a server can end its kernels. Kill it if it does not."""
    process.terminate()
    try:
        process.wait(SHUTDOWN_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()


def _fetch(address: str) -> str:
    """Fetch a page, with retries, since Jupyter prints its address just before it listens."""
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    direct = urllib.request.build_opener(*handlers)
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while True:
        try:
            with direct.open(address, timeout=TIMEOUT_SECONDS) as reply:
                return str(reply.read().decode())
        except urllib.error.URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError) or time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def check_commands(user: User) -> None:
    advice = json.loads(user.run("advise", "--json", "p1=2/4[saw] p2=4/4[beer] tube=2L3B"))
    require(0 < advice["value"] < 1, "advise gives no chance")
    require(json.loads(user.run("tournament", "--live=2", "--trials=100", "--json")), "no duels")

    user.run("risk", "starters")
    players = ("greedy_ai.py", "mine", "random", "rival")
    match = json.loads(user.run("risk", "match", *players, "-n", "1", "--json"))
    require(match["games"] == 2 and not match["forfeits"], f"a starter agent fails: {match}")

    require(f"{NOTEBOOK}.ipynb" in user.visit("lab"), "lab does not open the first notebook")
    copy = user.folder / "buckshot-notebooks" / f"{NOTEBOOK}.ipynb"
    require(copy.is_file(), "lab made no copy of the notebooks, so it ran from the checkout")
    require("page.js" in user.visit("app"), "app does not serve its page")

    user.run("publish", str(copy))
    page = (user.folder / "site" / f"{NOTEBOOK}.html").read_text(encoding="utf-8")
    require("bs-table" in page, "publish draws no table")


def _files(folder: Path) -> set[str]:
    """List the files in a folder, except bytecode, which Python skips if it cannot write it."""
    return {str(path) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def main() -> None:
    # On Windows a kernel can hold its folder for a moment after its server has gone.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        commands = install(build(folder / "source"), folder / "environment")
        installed = _files(commands.parent)
        check_commands(User(commands, folder / "home", sharing_environment(folder / "home")))
        added = sorted(_files(commands.parent) - installed)
        require(not added, f"it writes into its own installation: {', '.join(added)}")
    print("The wheel works.")


if __name__ == "__main__":
    main()
