"""Kinds of fault that other solvers have had, each tested over a family of positions."""

import itertools

import pytest

import buckshot as bs
from buckshot import Item, Rules, Seat
from buckshot.model.events import Acted

RULES = [Rules.game(), Rules.classic()]
MIXED = [(live, blank) for live in range(1, 5) for blank in range(1, 5)]
ROLES = [("p1", "p2", "dealer"), ("p1", "p2", "solver"), ("p2", "p1", "solver")]

each_rule_set = pytest.mark.parametrize("rules", RULES, ids=["game", "classic"])
each_role = pytest.mark.parametrize(("me", "foe", "opponent"), ROLES)
each_tube = pytest.mark.parametrize(("live", "blank"), MIXED[::3])


def advise(line, rules, seat="p1", opponent="solver", **limits):
    return bs.advise(line, rules, seat=seat, opponent=opponent, reloads=0, **limits)


def worths(advice):
    return {str(row.move): row.value for row in advice.moves}


def tracked(line, *told, **options):
    tracker = bs.Tracker(start=line, **options)
    tracker.tell(*told)
    return tracker


@each_rule_set
@each_role
def test_a_known_kill_is_taken_and_not_inverted_away(rules, me, foe, opponent):
    for live, blank in MIXED:
        line = f"{foe}=1/2 {me}=2/2[inv] tube={live}L{blank}B known={me}:0L turn={me}"
        advice = advise(line, rules, me, opponent)
        assert (str(advice.best), advice.value) == (f"shoot {foe}", 1)


@each_rule_set
@each_role
def test_the_glass_comes_before_the_inverter(rules, me, foe, opponent):
    for live, blank in MIXED:
        line = f"{foe}=1/2 {me}=1/2[inv,mg] tube={live}L{blank}B turn={me}"
        advice = advise(line, rules, me, opponent)
        assert advice.value == pytest.approx(1)
        assert str(advice.best) == "use Magnifying Glass"


@pytest.mark.parametrize(("live", "blank"), [(3, 4), *MIXED[::3]])
def test_a_blind_inversion_touches_the_chamber_alone(live, blank):
    tracker, size = tracked(f"p1=2/2[inv,beer] p2=2 tube={live}L{blank}B", "use inv"), live + blank
    assert tracker.chances == pytest.approx([blank / size] + [live / size] * (size - 1))
    assert tracker.position.shell_types() == {}
    tracker.tell("beer live")
    assert tracker.chances == pytest.approx([live / (size - 1)] * (size - 1))


@each_rule_set
@each_tube
def test_the_search_learns_nothing_from_a_blind_inversion(rules, live, blank):
    tube = f"tube={live}L{blank}B"
    inverting = worths(advise(f"p1=1/1[inv] p2=1/1 {tube}", rules))["use Inverter"]
    assert inverting == pytest.approx(advise(f"p1=1/1 p2=1/1 {tube} inverted", rules).value)
    assert inverting < 1


@each_rule_set
@each_role
def test_a_win_at_hand_spends_nothing(rules, me, foe, opponent):
    items = Rules.game().item_pool
    for pair, tube in itertools.product(itertools.combinations(items, 2), ("1L0B", "3L0B")):
        line = f"{foe}=1/2[cig] {me}=2/2[{pair[0]},{pair[1]}] tube={tube} turn={me}"
        assert str(advise(line, rules, me, opponent).best) == f"shoot {foe}", line


@each_rule_set
@pytest.mark.parametrize(
    ("shooter", "tube", "target", "shell", "kept"),
    [
        ("p1", "1L1B", "self", "blank", False),
        ("p2", "1L1B", "self", "blank", True),
        ("p2", "0L1B", "self", "blank", False),
        *(
            (shooter, "1L1B", target, shell, False)
            for shooter, foe in (("p1", "p2"), ("p2", "p1"))
            for target, shell in ((foe, "live"), (foe, "blank"), ("self", "live"))
        ),
    ],
)
def test_only_the_dealers_blank_at_himself_keeps_the_saw(rules, shooter, tube, target, shell, kept):
    line = f"p1=4 p2=4 tube={tube} sawed turn={shooter}"
    assert tracked(line, f"shot {target} {shell}", rules=rules).position.sawed is kept


@each_rule_set
def test_the_search_knows_the_saws_lifetime(rules):
    def blank_at_self(seat):
        line = f"p1=2 p2=2 tube=1L1B sawed known={seat}:0B turn={seat}"
        return worths(advise(line, rules, seat))["shoot self"]

    assert blank_at_self("p1") < blank_at_self("p2") == 1


@pytest.mark.parametrize("size", range(1, 9))
@pytest.mark.parametrize("mode", ["don", "mp"])
def test_the_phone_never_names_the_chamber(size, mode):
    start = f"p1=1/2[phone] p2=2 tube=1L{size - 1}B"
    for seed in range(20):
        table = bs.Table(Rules.game(mode), start=start, seed=seed)
        table.play("use Burner Phone")
        named = list(table.view("p1").shell_types())
        assert 0 not in named
        assert len(named) == (size > (2 if mode == "mp" else 1))


@each_rule_set
@each_role
def test_fatal_medicine_ends_the_round(rules, me, foe, opponent):
    line = f"{me}=1/2[phone,med] {foe}=1/2 tube=1L0B turn={me}"
    assert worths(advise(line, rules, me, opponent))["use Expired Medicine"] == 0.5
    tracker = tracked(line, "use med bad", rules=rules, seat=me, opponent=opponent)
    assert (tracker.record().winner, tracker.possible()) == (Seat.parse(foe), ())


@pytest.mark.parametrize(("live", "blank"), [(3, 2), *MIXED[::3]])
@pytest.mark.parametrize("seen", ["live", "blank"])
@pytest.mark.parametrize("leaving", ["beer", "shot p2"])
def test_a_sight_leaves_with_its_shell(live, blank, seen, leaving):
    start = f"p1=2/2[mg,beer] p2=2 tube={live}L{blank}B"
    tracker = tracked(start, f"mg {seen}", f"{leaving} {seen}")
    assert tracker.position.shell_types() == {}
    assert tracker.chances[0] == pytest.approx((live - (seen == "live")) / (live + blank - 1))


@each_rule_set
def test_the_search_forgets_an_ejected_sight(rules):
    drinking = worths(advise("p1=2/2[beer] p2=2 tube=3L2B known=p1:0B", rules))["use Beer"]
    assert drinking == pytest.approx(advise("p1=2 p2=2 tube=3L1B", rules).value)


@pytest.mark.parametrize(("live", "blank"), [(1, 3), *MIXED[::3]])
@pytest.mark.parametrize("item", [Item.GLASS, Item.BEER])
def test_glass_and_beer_show_the_inverted_chamber(live, blank, item):
    start = f"p1=2/2[{item}] p2=2 tube={live}L{blank}B inverted"
    after = [tracked(start, f"use {item} {shown}").advise().value for shown in ("live", "blank")]
    expected = (blank * after[0] + live * after[1]) / (live + blank)
    assert worths(bs.advise(start))[f"use {item.label}"] == pytest.approx(expected)


@pytest.mark.parametrize("mode", ["don", "story2"])
@pytest.mark.parametrize("hands", ["p1=2 p2={}/4[med]", "p1=2[med] p2={}/4[adr]"])
def test_the_dealer_takes_no_medicine_on_one_charge(mode, hands):
    def takes_it(charges, tube):
        table = bs.Table(Rules.game(mode), start=f"{hands.format(charges)} tube={tube} turn=p2")
        return any(e.move.item is Item.MEDICINE for e in table.play_dealer() if type(e) is Acted)

    for tube in ("1L0B", "1L1B", "2L3B"):
        assert [takes_it(charges, tube) for charges in (1, 2, 3, 4)] == [False, True, True, False]


@each_rule_set
@each_role
@pytest.mark.parametrize("damage", [2, 3, 8])
def test_overkill_on_oneself_is_a_loss(rules, me, foe, opponent, damage):
    for charges in (1, 2):
        line = f"{me}={charges}/2 {foe}=2 tube=1L0B sawed cuffed={foe} turn={me}"
        advice = advise(line, rules.replace(saw_damage=damage), me, opponent)
        assert worths(advice) == {f"shoot {foe}": 1, "shoot self": 0}


@each_rule_set
@pytest.mark.parametrize("opponent", ["dealer", "solver"])
@pytest.mark.parametrize(
    "line",
    [
        "p1=2/2[adr] p2=2/2[saw] tube=1L1B",
        "p1=2/3[adr,cuff,inv] p2=2/3[saw,cig] tube=2L2B",
        "p1=3/3[cig,phone,beer] p2=2/3[adr,med,mg] tube=2L3B",
    ],
)
def test_values_do_not_depend_on_the_table(rules, opponent, line):
    without = worths(advise(line, rules, opponent=opponent, memory=0))
    for memory in (1, 64):
        advise(line, rules.replace(saw_damage=1, med_success=0.1), opponent=opponent, memory=memory)
        assert worths(advise(line, rules, opponent=opponent, memory=memory)) == pytest.approx(
            without, abs=1e-12
        )
