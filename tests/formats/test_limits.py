"""The limits in docs/reference/formats.md, and errors that stay short whatever they quote."""

import json
import re
from pathlib import Path

import pytest

import buckshot as bs
from buckshot import risk
from buckshot.model.position_files import read_positions
from buckshot.play.tracking import tracker
from buckshot.publish.running import read_notebook
from buckshot.risk.saves import SavedGame
from buckshot.risk.toolkit.source import compile_agent
from buckshot.tournament import Tournament
from buckshot.tournament.strategy_files import load_strategies

SAMPLES = Path(__file__).parent
MANUAL = (SAMPLES.parents[1] / "docs/reference/formats.md").read_text(encoding="utf-8")
LOADERS = {
    "[Positions]": bs.advise_file,
    "[Rules]": bs.Rules.load,
    "[Round]": bs.Record.load,
    "[Horizon]": bs.Horizon.load,
    "[Batch]": bs.Batch.load,
    "[Tournament]": Tournament.load,
    "[RISK map]": risk.Map.load,
    "[RISK game]": SavedGame.load,
    "[RISK log]": risk.read_log,
    "A notebook": read_notebook,
    "A strategy file": load_strategies,
    "A strategy file or a RISK agent": compile_agent,
}


def changed(name, **fields):
    return json.dumps(json.loads((SAMPLES / name).read_text(encoding="utf-8")) | fields)


@pytest.mark.parametrize("row", LOADERS)
def test_a_file_past_its_stated_size_is_refused(tmp_path, row):
    megabytes = int(re.search(rf"^\| {re.escape(row)}.* (\d+) MB \|$", MANUAL, re.MULTILINE)[1])
    with (tmp_path / "big").open("wb") as file:
        file.truncate(megabytes * 2**20 + 1)
    with pytest.raises(bs.FileFormatError, match=f"larger than the limit of {megabytes} MB"):
        LOADERS[row](tmp_path / "big")
    (tmp_path / "big").unlink()


@pytest.mark.parametrize(
    ("load", "text", "cause"),
    [
        (bs.Rules.load, json.dumps({"mode": "x" * 9999}), "mode: expected don"),
        (bs.Rules.load, json.dumps({f"med_heal{n}": 1 for n in range(999)}), "and 994 more"),
        (bs.Rules.load, '{"med-heal": 1, "med_heal": 2}', "given twice"),
        (bs.Rules.load, json.dumps({"larger_tables": [[3, 2, 1, "1L1B"]] * 2}), "at most one row"),
        (risk.Map.load, changed("map-v1.json", pictures=["a"] * 999), "999 entries"),
        (
            risk.Map.load,
            changed("map-v1.json", continents=dict.fromkeys(range(251))),
            "at most 250",
        ),
        (risk.read_log, f"\nRISKBOARD{'|' * 10**6}\nx", "line 2: it is longer than the limit"),
        (SavedGame.load, changed("risk-game-v1.json", rules={"self": 1}), "unknown rule 'self'"),
        (
            bs.Horizon.load,
            changed("horizon-v1.json", passes=[{"samples": "x"}]),
            r"passes\[0\] has no 'mean_value'",
        ),
    ],
    ids=range(9),
)
def test_a_refusal_is_short_and_names_the_cause(tmp_path, load, text, cause):
    (tmp_path / "file").write_text(text, encoding="utf-8")
    with pytest.raises(bs.BuckshotError, match=cause) as refusal:
        load(tmp_path / "file")
    assert len(str(refusal.value).replace(str(tmp_path), "")) < 500


def test_narration_is_bounded(monkeypatch):
    monkeypatch.setattr(tracker, "MAX_LINES", 2)
    told = bs.Tracker()
    with pytest.raises(bs.NotationError, match="at most 4000 characters"):
        told.tell("give p1" + " saw" * 1000)
    told.tell("charges 3", "charges 2")
    with pytest.raises(bs.NotationError, match="at most 2 lines"):
        told.tell("charges 4")
    assert len(told.log) == 2


def test_the_manuals_csv_example():
    file = read_positions(re.search(r"```csv\n(.*?)```", MANUAL, re.DOTALL)[1], "example")
    assert [row.position().tube.live for row in file.rows] == [2, 3]
    assert file.columns == ("id", "note")
