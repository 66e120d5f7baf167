"""Which interrupted jobs resume."""

import os

import pytest

import buckshot as bs
from buckshot import risk, tournament

STORY1 = bs.Rules.game("story1")
DUEL = tournament.Duel(live=2, blank=2, health=2)


def interrupt(done, total):
    if done == 2:
        raise KeyboardInterrupt


def from_environment(position, moves, rng):
    return moves[int(os.environ["MOVE"])]


def test_an_unnamed_job_never_mixes_two_versions_of_a_players_behaviour(job_folder, monkeypatch):
    def play(**options):
        return bs.batch(75, STORY1, player=from_environment, threads=1, **options).winners

    monkeypatch.setenv("MOVE", "0")
    with pytest.raises(KeyboardInterrupt):
        play(progress=interrupt)
    monkeypatch.setenv("MOVE", "1")
    assert play() == play(resume=False)
    assert not job_folder.exists()


def own_batch(**options):
    return bs.batch(75, STORY1, player=lambda position, moves, rng: moves[0], **options).winners


def own_tournament(**options):
    strategies = {"mine": lambda state: 0.5, "greedy": "greedy"}
    return tournament.run(strategies, [DUEL], trials=50, **options).cells


def own_match(**options):
    agents = {"mine": lambda view, rng: view.actions()[0], "rival": "random"}
    return risk.match(agents, cycles=2, action_limit=30, **options).games


@pytest.mark.parametrize("job", [own_batch, own_tournament, own_match])
def test_a_users_code_resumes_only_under_its_name(job, job_folder, capsys):
    with pytest.raises(KeyboardInterrupt):
        job(threads=1, progress=interrupt, resume="first try")
    fresh = job(threads=1, progress=False, resume=True)
    assert job(threads=1, progress=False, resume="second try") == fresh
    assert capsys.readouterr().err == ""
    assert job(threads=1, progress=False, resume="first try") == fresh
    assert capsys.readouterr().err.count("Resuming 'first try'") == 1


def test_a_named_match_reports_its_forfeits(job_folder):
    agents = {"mine": lambda view, rng: 1 / 0, "rival": "random"}
    assert len(risk.match(agents, cycles=1, resume="job").forfeits) == 2


BUILT_IN_JOBS = {
    "batch": lambda **job: bs.batch(51, STORY1, player="baseline", opponent="classic", **job),
    "rollout": lambda **job: bs.rollout("p1=2/2 p2=2/2 tube=2L2B", STORY1, player="random", **job),
    "odds": lambda **job: bs.set_odds(bs.Rules.game(items_per_load=1), rounds=17, **job),
    "sensitivity": lambda **job: bs.sensitivity(
        {"charges": 3}, STORY1, rounds=11, method="play", **job
    ),
    "fit": lambda **job: bs.fit(quick=True, samples=100, node_limit=100, keep=False, **job),
}


@pytest.mark.parametrize("job", BUILT_IN_JOBS.values(), ids=BUILT_IN_JOBS)
def test_built_in_players_resume_with_no_name_and_say_so(job, job_folder, capsys):
    def stop(done, total):
        raise KeyboardInterrupt

    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            job(threads=1, progress=stop)
    assert capsys.readouterr().err.count("Resuming") == 1
