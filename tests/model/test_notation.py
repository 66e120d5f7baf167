import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckshot import Item, NotationError, Position, Seat, SeatState, Shell, Tube
from buckshot.model.position import DealerPlan

ROOT = Path(__file__).resolve().parents[2]
PLAIN = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"


@st.composite
def positions(draw):
    """Valid positions that use every token of the notation."""
    shells = draw(st.lists(st.sampled_from([Shell.LIVE, Shell.BLANK]), max_size=8))
    count = draw(st.sampled_from([2, 2, 3, 4]))
    turn = Seat(draw(st.integers(0, count - 1)))
    seats = [draw(seat_states(shells, is_mover=seat == turn)) for seat in range(count)]
    sawed = draw(st.booleans())
    memory = {}
    if count == 2 and turn is Seat.P2 and shells and not seats[1].cuffed:
        plans = [DealerPlan.AIM_P1] if sawed else [DealerPlan.AIM_SELF, DealerPlan.BELIEVES_BLANK]
        plans += [DealerPlan.SEEN] if 0 in dict(seats[1].known) else []
        memory = {
            "dealer_plan": draw(st.sampled_from([*plans, None])),
            "dealer_dosed": draw(st.booleans()),
        }
    inverted = bool(shells) and draw(st.booleans())
    return Position(
        seats=seats,
        tube=Tube(shells.count(Shell.LIVE), shells.count(Shell.BLANK), inverted),
        turn=turn,
        clockwise=draw(st.booleans()),
        sawed=sawed,
        restraint_used=draw(st.booleans()),
        list_cigs=count == 2 and draw(st.booleans()),
        load=draw(st.integers(1, 12)),
        **memory,
    )


@st.composite
def seat_states(draw, shells, is_mover):
    maximum = draw(st.integers(1, 64))
    mark = draw(st.sampled_from(["", "", "cuffed", "" if is_mover else "skipped"]))
    sights = [draw(st.sampled_from([None, shell, Shell.UNTOLD])) for shell in shells]
    return SeatState(
        charges=draw(st.integers(int(is_mover), maximum)),
        maximum=maximum,
        hand=draw(st.lists(st.sampled_from(Item), max_size=8)),
        cuffed=mark == "cuffed",
        skipped=mark == "skipped",
        known=[(offset, sight) for offset, sight in enumerate(sights) if sight],
        phoned=draw(st.lists(st.integers(max(2, len(shells)), 8), max_size=3)),
    )


@settings(max_examples=300)
@given(positions())
def test_a_position_survives_its_line_and_its_repr(position):
    assert Position.parse(str(position)) == position
    assert eval(repr(position)) == position


@given(positions(), st.data())
def test_order_case_and_spacing_do_not_matter(position, data):
    tokens = data.draw(st.permutations(str(position).split()))
    line = data.draw(st.sampled_from([" ", "  ", "\t", "\n"])).join(tokens)
    for mark in data.draw(st.sets(st.sampled_from("=,:@/"))):
        line = line.replace(mark, f" {mark} ")
    assert Position.parse(data.draw(st.sampled_from([str.upper, str.title]))(line)) == position


@settings(max_examples=300)
@given(positions(), st.data())
def test_a_mistyped_line_is_read_or_refused_with_a_notation_error(position, data):
    line = str(position)
    start = data.draw(st.integers(0, len(line)))
    typed = data.draw(st.text("p0129[]=,/:@?LB -\0\u0663\xb2\u0130", max_size=3))
    try:
        read = Position.parse(line[:start] + typed + line[start + data.draw(st.integers(0, 3)) :])
    except NotationError as error:
        assert error.faults
    else:
        assert Position.parse(str(read)) == read


def test_every_reference_position_is_read():
    files = (ROOT / "tests/cases").glob("classic-*.jsonl")
    rows = [json.loads(row) for file in files for row in file.read_text("utf-8").splitlines()]
    assert rows
    for row in rows:
        position = Position.parse(row["position"])
        assert Position.parse(str(position)) == position


def test_each_token_sets_its_field():
    line = (
        "p1=3/4[saw,beer] p2=2 p3=0/5 p4=1/1 tube=2L3B turn=p2 cuffed=p1 skipped=p4 restraintused "
        "sawed inverted known=p1:2B,0L known=p2:1? dir=ccw phoned=p4@6,5 load=3"
    )
    known = ((0, Shell.LIVE), (2, Shell.BLANK))
    assert Position.parse(line) == Position(
        seats=(
            SeatState(3, 4, (Item.SAW, Item.BEER), cuffed=True, known=known),
            SeatState(2, 2, known=((1, Shell.UNTOLD),)),
            SeatState(0, 5),
            SeatState(1, 1, skipped=True, phoned=(6, 5)),
        ),
        tube=Tube(live=2, blank=3, inverted=True),
        turn=Seat.P2,
        clockwise=False,
        sawed=True,
        restraint_used=True,
        load=3,
    )


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("P1=2/4[SAW,MG] P2=4/4[Beer,Cuff] TUBE=2l3b TURN=P1", PLAIN),
        ("p1=2/4[ saw , mg ] p2=4/4 [beer cuff] tube=2L3B", PLAIN),
        ("p1=2/4[Hand Saw, Magnifying Glass] p2=4[beer,Handcuffs,] tube=3B2L", PLAIN),
        ("p1=2/4[hand-saw magnifying_glass] p2=4[beer cuffs] tube=2L3B dir=+", PLAIN),
        ("p1 = 2 / 4[hand saw magnifier]\xa0p2 = 4[beer,cuff]\r\ntube = 2L3B", PLAIN),
        ("p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L 3B", PLAIN),
        ("p1=2/4[saw,mg], p2=4/4[beer,cuff], tube=2L3B, turn=p1", PLAIN),
        (
            "p1=1[smoke,burner,medicine,glass] p2=1[] tube=2L dir=-",
            "p1=1/1[cig,phone,med,mg] p2=1/1 tube=2L0B turn=p1 dir=ccw",
        ),
        (
            "p1=1 p2=1 p3=1 cuffed=p3 cuffed=p2 tube=1L1B known=p1:1B known=p1:0L, 1B",
            "p1=1/1 p2=1/1 p3=1/1 tube=1L1B turn=p1 cuffed=p2,p3 known=p1:0L,1B",
        ),
        ("p1=0/2 p2=1", "p1=0/2 p2=1/1 tube=0L0B turn=p1"),
    ],
)
def test_notation_as_people_type_it(typed, canonical):
    assert str(Position.parse(typed)) == canonical


@pytest.mark.parametrize("item", Item)
def test_an_item_is_read_by_token_and_by_full_name(item):
    position = Position.parse(f"p1=1[{item.token}, {item.label} {item.label.upper()}] p2=1")
    assert position.seat("p1").hand == (item, item, item)


@pytest.mark.parametrize(
    ("line", "token", "cause"),
    [
        ("", "p1", "is missing"),
        ("p1=2 p3=2", "p2", "is missing"),
        ("p1=2 p2=2 p5=2", "p5=2", "not a seat"),
        ("p1=2 p2=2 p1=3", "p1=3", "given twice"),
        ("p1=two p2=2", "p1=two", "expected charges"),
        ("p1=-1 p2=2", "p1=-1", "expected charges"),
        ("p1=5/4 p2=2", "p1=5/4", "0 to the maximum"),
        ("p1=1/65 p2=2", "p1=1/65", "1 to 64"),
        ("p1=2[saw, beer p2=2", "p1=2[saw,beer", "not closed"),
        ("p1=2[saw p2=2[beer]", "p1=2[saw", "not closed"),
        ("p1=2[saw]x p2=2", "p1=2[saw]x", "expected charges"),
        ("p1=2[bear] p2=2", "p1=2[bear]", "did you mean beer"),
        ("p1=2[xyzzy] p2=2", "xyzzy", "the items are mg, beer"),
        ("p1=2/2[mg,mg,mg,mg,mg,mg,mg,mg,mg] p2=2", "p1=2/2[mg,", "9 items"),
        ("p1=2 p2=2 inverted", "inverted", "tube is empty"),
        ("p1=2 p2=2 tube=1L1Bxyz", "tube=1L1Bxyz", "expected live and blank counts"),
        ("p1=2 p2=2 tube=5L4B", "tube=5L4B", "at most 8"),
        ("p1=2 p2=2 tube=99999999999999999999L", "tube=9999", "at most 8"),
        ("p1=0/2 p2=2 p3=2", "turn=p1", "no charges"),
        ("p1=2 p2=2 p3=2 listcigs", "listcigs", "table of two"),
        ("p1=2 p2=2 p3=2 tube=1L turn=p2 dealer=med", "dealer=med", "table of two"),
        ("p1=2 p2=2 turn=p2 dealer=med", "dealer=med", "needs shells"),
        ("p1=2 p2=2 " + "x" * 4000, "position", "at most 4000 characters"),
        (None, "None", "line of text"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_refusal_names_the_token_and_the_cause(line, token, cause):
    with pytest.raises(NotationError) as refusal:
        Position.parse(line)
    assert any(token in fault and cause in fault for fault in refusal.value.faults)


@pytest.mark.parametrize(
    ("tokens", "cause"),
    [
        ("sawed=no", "takes no value"),
        ("sawd", "did you mean sawed"),
        ("xyzzy", "unknown token"),
        ("tube=1L1B", "given twice"),
        ("turn=1", "not a seat"),
        ("turn=p3", "no p3 at this table"),
        ("cuffed=p3", "no p3 at this table"),
        ("cuffed=p2 skipped=p2", "both cuffed and skipped"),
        ("skipped=p1", "when it gets the turn"),
        ("dir=left", "dir=cw or dir=ccw"),
        ("load=0", "count from 1"),
        ("load=last", "load's number"),
        ("known=0L", "a seat and the offsets"),
        ("known=p1:3L", "no shell at offset 3"),
        ("known=p1:0L,1L", "2 seen live, but tube=1L2B has 1"),
        ("known=p1:0B,0L", "cannot be live"),
        ("known=p1:0L known=p2:0B", "since p1 saw it live"),
        ("phoned=p2", "size at each call"),
        ("phoned=p2@2", "no fewer than now"),
        ("phoned=p2@9", "3 to 8"),
        ("phoned=p2@4 phoned=p2@3", "one token"),
        ("phoned=p2@3,3,3,3,3,3,3,3,3", "at most 8 calls"),
        ("dealer=angry", "expected med, or one of"),
        ("dealer=med", "needs turn=p2"),
        ("turn=p2 cuffed=p2 dealer=med", "uncuffed"),
        ("turn=p2 dealer=seen", "known=p2:0L"),
        ("turn=p2 dealer=aim:p1", "needs sawed"),
    ],
)
def test_a_bad_last_token_is_the_one_fault(tokens, cause):
    with pytest.raises(NotationError) as refusal:
        Position.parse(f"p1=2 p2=2 tube=1L2B {tokens}")
    [fault] = refusal.value.faults
    assert tokens.split()[-1] in fault
    assert cause in fault


def test_every_faulty_token_is_named_at_once():
    with pytest.raises(ValueError) as refusal:
        Position.parse("p1=2[bear] p2=2 tube=lots sawed=no")
    tokens = [fault.partition(":")[0] for fault in refusal.value.faults]
    assert tokens == ["p1=2[bear]", "tube=lots", "sawed=no"]


def test_text_from_a_page_or_another_keyboard():
    typed = "\u200bp1\uff1d\uff12/4[saw\uff0cmg]\u00a0p2=4/4[beer,cuff], tube=2L3B, sawed"
    assert str(Position.parse(typed)) == f"{PLAIN} sawed"
