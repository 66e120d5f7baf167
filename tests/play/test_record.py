import copy
import json
import random
from pathlib import Path

import pytest

from buckshot import FileFormatError, Record, Rules, Seat, Table, play_round
from buckshot.model.events import Thought
from buckshot.play.players import make_player
from buckshot.play.replay import enter, replay
from buckshot.play.round import play_to_end

SAMPLE = Path(__file__).parents[1] / "formats" / "round-v1.json"
HIDDEN_START = "p1=3[phone,adr] p2=3[mg,inv] tube=3L3B turn=p2 inverted known=p2:1? phoned=p2@7"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "round.json"


@pytest.mark.parametrize(
    ("players", "rules", "start"),
    [
        (["random", "dealer"], Rules.game(med_success=0.4), None),
        (["random", "dealer"], Rules.game("story3"), None),
        (["random", "dealer"], Rules.game(), HIDDEN_START),
        (["random"] * 4, Rules.game("mp"), None),
    ],
)
def test_a_round_survives_its_file(path, players, rules, start):
    carry = None
    for seed in range(6):
        played = play_round(players, rules, seed=(seed, 1), start=start, carry=carry)
        played.record().save(path)
        record = Record.load(path)
        assert record == played.record()
        assert record.replay().steps == record.resume().steps == played.table.steps
        assert record.replay().view("p1") == played.table.view("p1")
        carry = None if start else played.table.carry(items=True)


def test_an_unfinished_round_resumes_as_it_would_have_gone_on(path):
    table = Table(Rules.game(charges=4), seed=5)
    table.play("shoot p2")
    table.play_dealer()
    table.record(["<b>é", "dealer"]).save(path)
    record = Record.load(path)
    assert (record.winner, record.players[0]) == (None, "<b>é")
    resumed, baseline = record.resume(), make_player("baseline", table.rules).take_turn
    for each in (table, resumed):
        list(play_to_end(each, [baseline], ["baseline"]))
    assert table.is_over and table.events() == resumed.events()


@pytest.mark.parametrize("players", [["random", "dealer"], ["random"] * 3])
def test_one_seats_events_make_a_record_without_a_seed(path, players):
    for seed in range(10):
        table = play_round(players, seed=seed).table
        Record(table.rules, table.opponent, table.events("p1")).save(path)
        record = Record.load(path)
        assert record.replay().events("p1") == table.events("p1")
    with pytest.raises(FileFormatError, match="no seed"):
        record.resume()


@pytest.mark.parametrize("mode", ["don", "story3"])
def test_a_seats_own_events_are_enough_to_rebuild_its_view_at_every_act(mode):
    for seed in range(40):
        table, rng = Table(Rules.game(mode), seed=seed), random.Random(seed)
        while not table.is_over:
            if table.dealer_to_move:
                table.play_dealer()
            else:
                table.play(rng.choice(table.legal_moves()[:3]))
        whole, narrated = (replay(table.rules, "dealer", [table.started]) for _ in range(2))
        own = iter(table.events("p1")[1:])
        for event in table.events()[1:]:
            enter(whole, event)
            if not isinstance(event, Thought):
                enter(narrated, next(own))
                assert narrated.view("p1") == whole.view("p1")


def test_version_1_opens_and_its_seed_still_gives_the_same_round():
    record = Record.load(SAMPLE)
    assert (record.seed, record.players, record.winner) == (3, ("baseline", "dealer"), Seat.P2)
    assert record.resume().events() == record.events


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda body: body.update(version=3), "upgrade"),
        (lambda body: body["events"].pop(), "cut short"),
        (lambda body: body.pop("rules"), "has no 'rules'"),
        (lambda body: body.update(seats=3), "disagree"),
        (lambda body: body["events"][1].update(live=9), "event 2 .* 1 to 8 shells"),
        (lambda body: body["events"][2].update(shell="live"), "event 3 .* it would be"),
        (lambda body: body["events"][2].update(seat="p2"), "p1's turn"),
        (lambda body: body["events"][2].update(move="use Jammer on p2"), "cannot 'use Jammer"),
        (lambda body: body["events"][-1].update(winner="p1"), "p1 has not won"),
    ],
)
def test_a_damaged_record_names_its_fault(path, damage, complaint):
    body = json.loads(SAMPLE.read_bytes())
    damage(body)
    path.write_text(json.dumps(body), encoding="utf-8")
    with pytest.raises(FileFormatError, match=complaint):
        Record.load(path)


def test_half_a_file_is_cut_off(path):
    path.write_bytes(SAMPLE.read_bytes()[:900])
    with pytest.raises(FileFormatError, match="cut off"):
        Record.load(path)


def test_a_value_of_the_wrong_kind_is_refused_anywhere(path):
    sample = json.loads(SAMPLE.read_bytes())
    places = [(None, key) for key in sample]
    places += [(at, key) for at in (0, 1, 2, 3, -1) for key in sample["events"][at]]
    for at, key in places:
        for junk in ({"x": 1}, [[{}]], -1.5, "?"):
            body = copy.deepcopy(sample)
            (body if at is None else body["events"][at])[key] = junk
            path.write_text(json.dumps(body), encoding="utf-8")
            with pytest.raises(FileFormatError):
                Record.load(path)


def test_a_wrong_seed_opens_but_does_not_resume(path):
    path.write_bytes(SAMPLE.read_bytes().replace(b'"seed": 3', b'"seed": 4'))
    record = Record.load(path)
    with pytest.raises(FileFormatError, match="do not follow from its seed"):
        record.resume()
