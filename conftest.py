"""Set-up shared by the tests and the notebooks."""

import gc
import os
import signal
import tempfile

import pytest
from hypothesis import HealthCheck, settings

# The same examples on every run, and no result that depends on the machine's speed.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if anything is skipped")


def pytest_configure(config):
    """Give the tests their own data folder, apart from the user's fits and saved rounds."""
    folder = tempfile.TemporaryDirectory(prefix="buckshot-data-")
    config.add_cleanup(folder.cleanup)
    os.environ["BUCKSHOT_DATA_DIR"] = folder.name
    # A pytest that a test starts must not inherit this run's options, but parallel workers must.
    if not config.getoption("numprocesses", None):
        os.environ.pop("PYTEST_ADDOPTS", None)
    # A shell's background job inherits an ignored SIGINT, which would hang the tests of Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Compile once before parallel workers start, instead of once in each."""
    if session.config.getoption("numprocesses", None):
        _compile_kernels()


def pytest_collection_finish(session):
    """Compile before any notebook runs, or its first search would print a line nbval rejects."""
    has_notebooks = any(item.path.suffix == ".ipynb" for item in session.items)
    if has_notebooks and not session.config.option.collectonly:
        _compile_kernels()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.option.no_skips and (skipped := reporter.stats.get("skipped")):
        for report in skipped:
            reporter.write_line(f"\n--no-skips: {report.nodeid} was skipped", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def compiled_kernels():
    """Compile the kernels first, so that a test's search prints no notice on stderr."""
    _compile_kernels()


def _compile_kernels():
    from buckshot.solver import compile_kernels

    compile_kernels()


@pytest.fixture
def job_folder(tmp_path, monkeypatch, compiled_kernels):
    """Return a temporary folder for checkpoints. The kernels still load from the usual cache."""
    monkeypatch.setenv("BUCKSHOT_CACHE_DIR", str(tmp_path))
    return tmp_path / "jobs"


@pytest.fixture
def interruptible():
    """Set aside hypothesis's garbage-collection callback, in which a Ctrl-C would be lost."""
    callbacks, gc.callbacks[:] = gc.callbacks[:], []
    yield
    gc.callbacks[:] = callbacks
