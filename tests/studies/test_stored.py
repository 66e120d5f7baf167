import dataclasses
import json
import shutil
from pathlib import Path

import pytest

import buckshot as bs
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.solver.horizon_store import fit_path, horizon_for
from buckshot.studies import __main__ as command
from buckshot.studies import stored
from buckshot.studies.stored import Part, StaleResultError, Study, read_parts

SAMPLE = Path(__file__).parents[1] / "formats" / "study-v1.json"


def multiples(rules, *, seed, progress, count):
    return tuple(seed * number for number in range(count))


def study(rules=None, seed=2, **parameters):
    part = Part(multiples, rules or bs.Rules.classic(), {"count": 3} | parameters)
    return Study("sample", {"few": part}, seed)


@pytest.fixture(autouse=True)
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "own"))
    return tmp_path / "own" / "studies" / "sample.json"


@pytest.fixture
def shipped(tmp_path, monkeypatch, own):
    path = tmp_path / "package" / "sample.json"
    monkeypatch.setattr(stored, "result_paths", lambda folder, name: (own, path))
    return path


def test_version_1_opens(own):
    own.parent.mkdir(parents=True)
    shutil.copy(SAMPLE, own)
    assert study().load() == {"few": [0, 2, 4]}


def test_the_switch_writes_only_to_the_users_folder(own):
    assert study().load(recompute=True) == study().load() == {"few": [0, 2, 4]}
    assert own.exists()
    assert not stored.result_paths("studies", "sample")[1].exists()


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        (study(bs.Rules.classic(med_heal=1)), "few: the rules have changed"),
        (study(bs.Rules.classic(default_reloads=1)), "few: the rules have changed"),
        (study(count=4), "few: count was 3 and is now 4"),
        (study(seed=5), "few: seed was 2 and is now 5"),
        (Study("sample", {"more": study().parts["few"]}, 2), "more: not stored"),
    ],
)
def test_a_stale_result_says_why_and_what_to_do(changed, reason):
    study().recompute()
    with pytest.raises(StaleResultError, match=f"(?s){reason}.*RECOMPUTE.*studies sample"):
        changed.load()


def test_a_new_fit_makes_a_result_stale():
    rules = bs.Rules.game()
    study(rules).recompute()
    horizon = horizon_for(rules, "dealer", 2)
    dataclasses.replace(horizon, weights=horizon.weights / 2).save(fit_path(rules, "dealer", 2))
    with pytest.raises(StaleResultError, match="few: the horizon has changed"):
        study(rules).load()


def test_a_stale_copy_of_the_users_does_not_hide_the_shipped_one(shipped, own):
    study().recompute(ship=True)
    assert shipped.exists() and not own.exists()
    study(count=1).recompute()
    assert study().load() == {"few": [0, 2, 4]}
    assert study(count=1).load() == {"few": [0]}


def test_an_interrupted_study_keeps_the_parts_that_finished():
    calls = []

    def once(rules, *, seed, progress, name):
        calls.append(name)
        if calls == ["a", "b"]:
            raise KeyboardInterrupt
        return name

    two = Study("sample", {name: Part(once, bs.Rules.classic(), {"name": name}) for name in "ab"})
    with pytest.raises(KeyboardInterrupt):
        two.recompute()
    assert two.recompute(only_stale=True) == two.load() == {"a": "a", "b": "b"}
    assert calls == ["a", "b", "b"]


@pytest.mark.parametrize("parts", [None, {"few": 3}, {"few": {"result": 1}}])
def test_a_damaged_file_is_named_and_can_be_recomputed(own, parts):
    study().recompute()
    own.write_text(json.dumps({"format": "buckshot-study", "version": 1, "parts": parts}), "utf-8")
    with pytest.raises(FileFormatError, match="is damaged"):
        study().load()
    assert study().load(recompute=True) == study().load()


def test_a_slice_is_not_stored(own):
    assert study().compute("few", count=2) == [0, 2]
    assert not own.exists()


def test_bad_declarations_are_refused():
    with pytest.raises(BuckshotError, match="lower-case"):
        Study("../up", {})
    with pytest.raises(BuckshotError, match="no part 'many'"):
        study().compute("many")
    with pytest.raises(BuckshotError, match="plain JSON"):
        study(count={3}).load()


def test_the_command(monkeypatch, capsys, own):
    monkeypatch.setattr(command, "all_studies", lambda: {"sample": study()})
    assert command.main(["sample"]) == 0
    assert read_parts(own)["few"]["result"] == [0, 2, 4]
    assert command.main(["other"]) == 2
    assert "no study 'other'. There are: sample" in capsys.readouterr().err


def test_every_declared_study_is_shipped_current_and_found_by_its_command():
    studies = command.all_studies()
    shipped = stored.result_paths("studies", "any")[1].parent
    assert set(studies) == {path.stem for path in shipped.glob("*.json")}
    for each in studies.values():
        assert each.load().keys() == each.parts.keys()
