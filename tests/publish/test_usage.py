from functools import partial
from pathlib import Path

import buckshot as bs
from buckshot.common.usage import Usage, record_into
from buckshot.studies.stored import Part, Study


def used_by(function, *arguments):
    usage = Usage(bs.Rules)
    record_into(usage)
    try:
        function(*arguments)
    finally:
        record_into(None)
    return list(usage.rules), list(usage.seeds)


def test_a_stored_study_shows_its_rules_and_seed(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    rules = bs.Rules.classic(saw_damage=3)
    study = Study("saws", {"only": Part(lambda rules, seed, progress: 1, rules)}, seed=11)
    study.recompute()

    assert used_by(study.load) == ([rules], ["11"])


def test_a_loaded_result_shows_its_rules_and_seed():
    sample = Path(__file__).parents[1] / "formats" / "batch-v1.json"
    batch = bs.Batch.load(sample)
    expected = [batch.rules], [str(batch.seed)]
    assert used_by(bs.Batch.load, sample) == expected
    assert used_by(batch.compare, batch) == expected


def test_every_stage_of_story_mode_is_listed():
    rules, _ = used_by(partial(bs.story_odds, rounds=2, resume=False))
    assert [each.mode for each in rules] == ["story1", "story2", "story3"]


def test_a_batch_shows_its_own_seed_and_not_those_of_its_rounds():
    rules = bs.Rules.game("story1")
    assert used_by(partial(bs.batch, 2, rules, seed=5)) == ([rules], ["5"])
