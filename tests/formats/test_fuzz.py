"""Whatever a parser is given, it returns something usable or refuses in words of its own.

Every run tries the same few examples. For more, and others:
`BUCKSHOT_FUZZ=20000 pytest tests/formats/test_fuzz.py --hypothesis-seed=1`
"""

import contextlib
import json
import os
import re
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import buckshot as bs
from buckshot import risk
from buckshot.analysis.odds.results import SetOdds
from buckshot.common import storage
from buckshot.model.position_files import read_positions
from buckshot.play.tracking import acts, commands
from buckshot.risk.session import Session
from buckshot.studies.caching import read_result
from buckshot.tournament import Tournament
from tests.risk.test_maps import XML

SAMPLES = Path(__file__).parent
LONG_RUN = int(os.environ.get("BUCKSHOT_FUZZ", 0))
fuzzed = settings(max_examples=LONG_RUN or 15, derandomize=not LONG_RUN, database=None)

LINE = "p1=2/4[saw,mg] p2=3/4[inv] tube=2L3B turn=p2 known=p2:0L,2? phoned=p2@6 dealer=seen load=2"
SHEET = f'Title\n# mine\nid,position,note\n1,"{LINE}","a\nb"\n2,{LINE},c\n'
PIECES = st.sampled_from(
    [
        *"\n\t \"'\\#,;|&.:=@/[]{}<>-?0189\u00b2\u0663\u0130\uff11\ufeff\u2028\0",
        *("", "p1", "p3=1", "p4", "-1", "1e999", "NaN", "null", "true", "[]", "255", "9" * 30),
        "9" * 5000,
    ]
) | st.text(max_size=3)
SCALARS = st.sampled_from(
    [None, True, -1, 0, 1, 2, 3, 9, 300, 2**31, 2**63, 10**400, 0.5, -0.5, 1e300, "\ud800"]
) | st.sampled_from(["", "p1", "p3", "saw", "live", "solver", "mp", "2-5", "1L1B", "self", LINE])
VALUES = SCALARS | st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("saw"), inner),
    max_leaves=4,
)
# Python's own complaints, which name no cause that a user could act on.
INTERNAL = re.compile(
    r"Error\(|' object|NoneType|unpack|iterable|subscriptable|positional arg|int\(\)|format code"
)


@contextlib.contextmanager
def refusals():
    try:
        yield
    except bs.BuckshotError as error:
        assert str(error)
        assert not INTERNAL.search(str(error))


@st.composite
def garbled(draw, text):
    """The text with a few words replaced, repeated, added or dropped."""
    words = re.findall(r"\d+|[^\W\d]+|.", text, re.DOTALL)
    # Hypothesis favours small numbers, which would leave the end of a long text alone.
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        at = chance.randrange(len(words))
        new = draw(PIECES) if draw(st.booleans()) else chance.choice(words)
        words[at : at + draw(st.sampled_from([1, 1, 0, 5]))] = [new]
    return "".join(words)


@st.composite
def damaged(draw, text):
    """The JSON with a few values replaced, dropped, renamed or copied from elsewhere in it."""
    document, chance = json.loads(text), draw(st.randoms(use_true_random=True))

    def somewhere():
        parent = document
        while True:
            key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not (parent[key] and isinstance(parent[key], dict | list)) or chance.random() < 0.2:
                return parent, key
            parent = parent[key]

    for _ in range(draw(st.integers(1, 2))):
        (parent, key), (other, other_key) = somewhere(), somewhere()
        change = draw(st.sampled_from(["replace", "garble", "drop", "rename", "copy"]))
        if change == "garble" and parent[key] and isinstance(parent[key], str):
            parent[key] = draw(garbled(parent[key]))
        elif change == "drop":
            del parent[key]
        elif change == "rename" and isinstance(parent, dict):
            parent[draw(st.sampled_from(["self", "cls", "", str(other_key)]))] = parent.pop(key)
        else:
            value = other[other_key] if change == "copy" else draw(VALUES)
            parent[key] = json.loads(json.dumps(value))
    return json.dumps(document)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@fuzzed
@given(garbled(LINE) | st.text())
def test_notation(line):
    with refusals():
        position = bs.Position.parse(line)
        assert bs.Position.parse(str(position)) == position
        assert 0 <= bs.advise(position, node_limit=1000).value <= 1 + 1e-9


@fuzzed
@given(
    st.sampled_from(",;\t").flatmap(lambda mark: garbled(SHEET.replace(",", mark))),
    st.sampled_from(["utf-8", "utf-16", "utf-16-le", "cp1252"]),
)
def test_position_files(folder, text, encoding):
    (folder / "rows.csv").write_bytes(text.encode(encoding, errors="replace"))
    with refusals():
        read = storage.read_text(folder / "rows.csv")
        file = read_positions(read, "rows.csv")
        rows = list(file.rows)
        lines = [row.line for row in rows]
        assert lines == sorted(set(lines))
        assert lines[-1] <= read.count("\n") + 1
        for row in rows:
            assert len(row.cells) == len(file.columns)
            with refusals():
                row.position()


WORDS = st.sampled_from(
    [*bs.Seat, *bs.Item, "live", "blank", "unseen", "self", "ok", "#2", "2L2B", "p1=saw", "mp"]
).map(str)
TOLD = st.builds(
    lambda verb, words: " ".join([verb, *words]),
    st.sampled_from([*commands.COMMANDS, *acts.VERBS]),
    st.lists(WORDS | st.sampled_from("01234") | PIECES, max_size=3),
)
RULE_LINES = st.builds("rule {} {}".format, st.sampled_from(list(vars(bs.Rules()))), WORDS | PIECES)


@fuzzed
@given(st.data())
def test_tracking_commands(folder, data):
    tracker = bs.Tracker(start="p1=2/3[adr,phone,inv,med,cuff] p2=2/3[mg,beer,saw,inv] tube=2L2B")
    for _ in range(8):
        usual = st.sampled_from([*tracker.possible(), "next", f"set {LINE}"])
        line = data.draw(usual | usual.flatmap(garbled) | TOLD | RULE_LINES)
        before = tracker.log
        try:
            tracker.tell(line)
        except bs.BuckshotError:
            assert tracker.log == before
            with refusals():
                raise
    tracker.record().save(folder / "told.json")
    resumed = bs.Tracker.resume(bs.Record.load(folder / "told.json"), autosave=False)
    assert resumed.position == tracker.position


def use_rules(path):
    rules = bs.Rules.load(path)
    assert bs.Rules.from_dict(rules.to_dict()) == rules
    bs.Table(rules).view("p1")


def use_record(path):
    record = bs.Record.load(path)
    str(record)
    record.replay().view("p1")
    return bs.Tracker.resume(record, autosave=False) if record.narration else record.resume()


def use_horizon(path):
    horizon = bs.Horizon.load(path)
    horizon.report()
    assert 0 <= bs.advise("p1=2[saw] p2=1/2", horizon=horizon).value <= 1


def use_log(path):
    with refusals():
        risk.read_log(path, check=False)
    risk.read_log(path)


USES = {
    "rules-v1.json": use_rules,
    "round-v1.json": use_record,
    "tracked-round-v1.json": use_record,
    "horizon-v1.json": use_horizon,
    "horizon-v2.json": lambda path: bs.Horizon.load(path).report(),
    "result-v1.json": read_result,
    "batch-v1.json": lambda path: bs.Batch.load(path).report(),
    "batch-v2.json": lambda path: bs.Batch.load(path).record(0),
    "sensitivity-v2.json": lambda path: bs.Sensitivity.load(path).report(),
    "set-odds-v1.json": lambda path: SetOdds.load(path).report(),
    "sensitivity-v1.json": lambda path: bs.Sensitivity.load(path).report(),
    "tournament-v1.json": lambda path: Tournament.load(path).report(),
    "tournament-v1.csv": lambda path: Tournament.load(path).report(),
    "map-v1.json": lambda path: risk.Game(risk.Rules(risk.Map.load(path)), 2, seed=0),
    "risk-game-v1.json": lambda path: Session.resume(path).snapshot(),
    "risk-game-v2.json": lambda path: Session.resume(path).snapshot(),
    "risk-log-v1.log": use_log,
}


@pytest.mark.parametrize("name", USES)
@fuzzed
@given(st.data())
def test_stored_files(folder, name, data):
    sample = (SAMPLES / name).read_text(encoding="utf-8")
    text = data.draw(damaged(sample) if name.endswith(".json") else garbled(sample))
    (folder / name).write_text(text, encoding="utf-8")
    with refusals():
        USES[name](folder / name)


@fuzzed
@given(garbled(XML) | st.just(XML), st.integers(0, 400), st.binary(max_size=2))
def test_map_archives(folder, xml, at, noise):
    path = folder / "map.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("territory.xml"), xml, zipfile.ZIP_DEFLATED)
    data = path.read_bytes()
    path.write_bytes(data[:at] + noise + data[at + len(noise) :])
    with refusals():
        world = risk.Map.load(path)
        assert risk.Map.from_dict(world.to_dict()) == world
