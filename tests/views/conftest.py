import pytest

from buckshot.views.base.tasks import SerialRunner


@pytest.fixture(autouse=True)
def cancel_unfinished_tasks(monkeypatch):
    """Cancel what a test did not wait for, as a host does when it closes a screen."""
    runners, schedule = set(), SerialRunner.schedule

    def schedule_and_remember(runner, task):
        runners.add(runner)
        schedule(runner, task)

    monkeypatch.setattr(SerialRunner, "schedule", schedule_and_remember)
    yield
    for runner in runners:
        runner.cancel_all()
