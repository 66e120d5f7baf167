import pytest

import buckshot as bs
from buckshot.knowledge.request import Request, make_request
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.sensitivity import SensitivityView
from tests.views.page import Page, click
from tests.views.random_input import use_at_random

OPENING = "p1=2/2 p2=2/2 tube=1L2B"
STORY = bs.Rules.game("story1")


def panel_of(request, changes=None):
    return SensitivityView(SerialRunner(), request, changes, rounds=400, seed=0)


def test_the_button_tries_the_rules_and_another_request_clears_the_result():
    panel = panel_of(make_request(OPENING, STORY, "solver"))
    assert panel.wait() is None and "Not priced" in panel.still()

    click(panel, "Price the rules")
    effect, varied = panel.wait()["reload_turn=dealer"], STORY.replace(reload_turn="dealer")
    assert effect.value == bs.advise(OPENING, varied, opponent="solver").value
    assert Page(panel).figures[0]["data"][0]["type"] == "bar"
    assert effect.change_text[0] in panel.still()

    panel.set_request(make_request(OPENING, varied))
    assert panel.wait() is None and Page(panel).figures == []


def test_two_rules_make_a_heatmap():
    panel = panel_of(make_request(OPENING, STORY))
    click(panel, "Rule", "reload_turn")
    click(panel, "Second rule", "heal_floor")
    click(panel, "Price the rules")
    assert len(panel.wait().effects) == 6
    assert Page(panel).figures[0]["data"][0]["type"] == "heatmap"


def test_a_refusal_is_shown_as_text_and_raised():
    panel = panel_of(make_request(OPENING), {"<b>": 1})
    assert "<b>" not in panel.markup()
    click(panel, "Price the rules")
    with pytest.raises(bs.RulesError, match="unknown rule"):
        panel.wait()
    assert "unknown rule '<b>'" in Page(panel).text and "<b>" not in panel.markup()


def test_the_menus_offer_only_rules_that_apply_and_never_one_twice():
    panel = panel_of(make_request(OPENING))
    click(panel, "Rule", "drift_exempt_item")
    assert panel.markup().count('value="drift_exempt_item"') == 1
    click(panel, "Second rule", "heal_floor")
    panel.set_request(make_request(OPENING, STORY))
    assert "drift_exempt_item" not in panel.markup() and "items_per_load" not in panel.markup()
    click(panel, "Price the rules")
    assert {name for effect in panel.wait().effects for name in effect.changes} == {"heal_floor"}


@pytest.mark.parametrize(
    ("line", "reloads", "reason"),
    [(OPENING, 1, "Mend the editor"), ("p1=2/2 p2=0/2 tube=1L1B", None, "round is over")],
)
def test_what_cannot_be_priced_disables_the_button_and_says_why(line, reloads, reason):
    page = Page(panel_of(Request(bs.Position.parse(line), bs.Rules.game(), reloads=reloads)))
    assert page.controls["Price the rules"]["aria-disabled"] == "true" and reason in page.text


@pytest.mark.parametrize("seed", range(2))
def test_random_input_never_meets_a_refusal(seed):
    panel = panel_of(make_request(OPENING, bs.Rules.classic("story1"), reloads=1))

    def check():
        assert panel.errors == ()

    use_at_random(panel, seed, 30, check)
