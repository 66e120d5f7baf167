import pytest


@pytest.fixture
def job_folder(tmp_path, monkeypatch, compiled_kernels):
    """Where checkpoints go. The kernels are loaded first, from the usual cache."""
    monkeypatch.setenv("BUCKSHOT_CACHE_DIR", str(tmp_path))
    return tmp_path / "jobs"
