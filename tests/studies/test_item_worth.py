import random

import pytest

import buckshot as bs
from buckshot.common.estimates import Estimate
from buckshot.draw.cheat_sheet import cheat_sheet_html
from buckshot.draw.comparisons import points_figure
from buckshot.engine import calls
from buckshot.engine.packing import constants_of, pack
from buckshot.knowledge.request import make_request
from buckshot.knowledge.steps import Step
from buckshot.model.items import Item
from buckshot.solver.exhaustive import ExhaustiveSearch
from buckshot.studies.item_worth import cheat_sheet, items, mistakes, quirks
from buckshot.studies.summaries import lead
from buckshot.studies.wording import by_sign, in_points, listed

RULES = bs.Rules.game()


@pytest.mark.parametrize(
    ("study", "part", "rounds"),
    [
        (items.ITEMS, "gifts", 2),
        (items.ITEMS, "last shells", 10),
        (mistakes.MISTAKES, "baseline", 4),
        (quirks.QUIRKS, "don", 10),
        (quirks.QUIRKS, "story2", 10),
        (quirks.QUIRKS, "story brain", 20),
        (quirks.QUIRKS, "minimiser", 3),
        (cheat_sheet.CHEAT_SHEET, "baseline", 50),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_slice_comes_out_as_stored(study, part, rounds):
    fresh = study.compute(part, rounds=rounds)
    assert any(fresh)
    assert fresh == study.load()[part][:rounds]


def test_a_slice_of_the_sheet_comes_out_as_stored():
    stored = cheat_sheet.CHEAT_SHEET.load()["sheet"]
    fresh = cheat_sheet.CHEAT_SHEET.compute("sheet", rounds=30)
    assert fresh == {name: winners[:30] for name, winners in stored.items()}


@pytest.mark.parametrize("tip", ["Steal", "Look"])
def test_replaying_only_changed_rounds_matches_a_whole_batch(tip):
    stored = cheat_sheet.CHEAT_SHEET.load()["sheet"]
    player = cheat_sheet.CheatSheetPlayer().without(tip)
    winners = bs.batch(100, seed=1, player=player, resume=False).winners
    assert winners == stored[tip][:100] != stored["whole"][:100]


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("p1=1/2[cig,inv,saw] p2=2/2 tube=1L2B known=p1:0B", "use Inverter"),
        ("p1=3/3[inv] p2=3/3 tube=2L2B known=p1:0B", "shoot self"),
        ("p1=3/3[inv] p2=3/3 tube=2L2B known=p1:0B cuffed=p2", "use Inverter"),
        ("p1=1/4[beer] p2=4/4 tube=2L0B", "use Beer"),
        ("p1=4/4[beer] p2=4/4 tube=2L0B", "shoot p2"),
        ("p1=2/2[adr] p2=2/2[phone] tube=1L2B", "shoot p2"),
        ("p1=2/2[adr] p2=2/2[mg] tube=1L2B", "steal Magnifying Glass from p2 and use it"),
    ],
)
def test_the_player_does_what_the_sheet_says(line, move):
    table = bs.Table(start=line)
    chosen = cheat_sheet.CheatSheetPlayer()(table.view("p1"), table.legal_moves(), random.Random(0))
    assert str(chosen) == move


def test_the_sheet_refuses_an_unknown_tip_and_plays_from_any_seat():
    with pytest.raises(ValueError, match="no tip 'Pray'"):
        cheat_sheet.CheatSheetPlayer().without("Pray")
    line = "p1=1/2 p2=2/2 p3=1/2 tube=2L0B turn=p2"
    played = bs.play_round(["baseline", "cheat_sheet", "baseline"], start=line)
    assert str(played.table.events()[1].move) == "shoot p3"


def test_a_lead_pairs_the_rounds_that_both_played():
    assert lead("1112", "122211").value == 0.5


def test_the_solver_is_compared_on_the_sheets_own_rounds():
    played = bs.batch(12, seed=cheat_sheet.CHEAT_SHEET.seed, resume=False)
    stored = cheat_sheet.BATCHES["don"][0]
    assert (stored.seed, stored.load().rules) == (played.seed, played.rules)
    assert cheat_sheet.solver_winners().startswith(played.winners)


def test_a_killing_saw_gains_all_that_the_reload_would_risk():
    position = bs.Position.parse("p1=2/2[saw] p2=2/2 tube=1L0B")
    kept = next(row.value for row in bs.advise(position).moves if str(row.move) == "shoot p2")
    gains = dict(items.spending_gains(position, RULES))
    assert gains == {"Saw a live shell, to kill": pytest.approx(1 - kept)}


def test_not_counting_two_live_shells_costs_him_half_the_round():
    rules = bs.Rules.game("story1")
    position = bs.Position.parse("p1=1/2 p2=1/2 tube=2L0B turn=p2")
    state, constants = pack(position, rules), constants_of(position, rules)
    toss = calls.dealer_moves(state, constants)[0][0]
    fork = quirks.no_counting(Step(state, toss, 1, state, 1), constants)
    with ExhaustiveSearch(make_request(position, rules)) as search:
        values = [sum(chance * search.value_of(each) for chance, each in side) for side in fork]
    assert values == pytest.approx([0.5, 0])


def test_a_quirk_is_averaged_over_rounds_where_it_never_fired():
    (price,) = quirks.quirk_prices([{"No counting": [0.1, 0.3]}, {}])
    assert (price.cases, price.cost.value) == (2, pytest.approx(0.2))


def test_words_follow_the_interval():
    changes = Estimate(0.02, 0.01, 0.03), Estimate(-0.02, -0.03, -0.01), Estimate(0.0, -0.01, 0.01)
    assert [by_sign(each, "up", "down", "flat") for each in changes] == ["up", "down", "flat"]
    assert in_points(changes[0]) == "+2.0 points (+1.0 to +3.0)"
    assert [listed(names) for names in ("", "a", "abc")] == ["none", "a", "a, b and c"]


def test_drawings_keep_text_as_text():
    worth = Estimate(0.02, 0.01, 0.03)
    page = cheat_sheet_html([("<b>", "<i>", Item.SAW, worth)], {"<u>": "<em>"})
    assert "2.0 ± 1.0" in page
    assert not any(markup in page for markup in ("<b>", "<i>", "<u>", "<em>"))
    (bars,) = points_figure({"a": {"<b>": worth}}, "title", "axis").data
    assert (bars.y, bars.x) == (("&lt;b&gt;",), (2.0,))
