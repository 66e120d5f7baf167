import dataclasses
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import buckshot as bs
from buckshot.common.formatting import percent
from buckshot.draw import icons
from buckshot.draw.advice import advice_html, headline_markup, moves_markup
from buckshot.draw.table import table_html, table_markup
from buckshot.model.names import SeatNames

DUEL = "p1=1/2[mg] p2=1/2 tube=1L1B"


def drawn(line, rules=None):
    return table_markup(bs.Position.parse(line), rules)


def test_every_item_and_shell_has_its_own_well_formed_icon():
    drawings = {*map(icons.item_icon, bs.Item), *map(icons.shell_icon, bs.Shell)}
    assert len(drawings) == len(bs.Item) + len(bs.Shell)
    assert {ElementTree.fromstring(svg).tag for svg in drawings} == {"svg"}


def test_every_token_changes_the_drawing():
    tokens = ["", "cuffed=p1", "skipped=p1", "restraintused", "sawed", "inverted", "dir=ccw"]
    tokens += ["known=p1:1L", "known=p1:1B", "known=p2:1L", "known=p2:1?", "listcigs", "load=2"]
    tokens += ["phoned=p2@5", "dealer=med", "dealer=aim:self", "dealer=believes:B", "p3=1"]
    drawings = {drawn(f"p1=2/4 p2=4/4 tube=2L3B turn=p2 {token}") for token in tokens}
    assert len(drawings) == len(tokens)


def test_charges_fade_only_at_the_rules_faded_maximum():
    line = "p1=2/6 p2=5/5"
    assert drawn(line, bs.Rules.game("story3")).count("bs-faded") == 2
    assert "wire cut" in drawn(line, bs.Rules.game("story3"))
    assert "bs-faded" not in drawn(line, bs.Rules.game())


def test_a_still_table_has_its_line_no_buttons_and_text_as_text():
    position = bs.Position.parse(DUEL)
    html = table_html(position, roles={bs.Seat.P2: "<i>Ann"})
    assert str(position) in html
    assert "<button" not in html
    assert "&lt;i&gt;Ann" in html


def test_the_table_and_the_chart_show_the_ranking():
    advice = bs.advise(DUEL, opponent="solver")
    html = advice._repr_html_()
    assert "★ use Magnifying Glass" in html
    assert "\N{MINUS SIGN}50.00" in html
    assert f'class="bs-states">{advice.states:,}' in html
    assert advice.plot().data[-1].x == (1, 0.5, 0.5)


def test_a_limit_is_shown():
    advice = dataclasses.replace(bs.advise(DUEL), exact=False, limit="Stopped <early>.")
    assert "limit met" in advice_html(advice)
    assert "Stopped &lt;early&gt;." in advice_html(advice)


@pytest.mark.parametrize(
    ("line", "reason"),
    [(f"{DUEL} turn=p2", "dealer moves"), ("p1=1 p2=1", "empty"), ("p1=1 p2=0/1", "is over")],
)
def test_with_nothing_to_rank_the_reason_and_value_are_shown(line, reason):
    advice = bs.advise(line)
    assert reason in advice_html(advice)
    assert advice.plot().data[-1].x == pytest.approx([advice.value], abs=1e-6)


def test_a_doubt_is_never_rounded_to_a_certainty():
    assert list(map(percent, (0, 1e-7, 1 - 1e-7, 1))) == ["0.00%", "0.01%", "99.99%", "100.00%"]


def test_importing_the_drawings_loads_no_heavy_library():
    script = (
        "import pkgutil, sys, buckshot.draw as draw;"
        "[__import__(m.name) for m in pkgutil.iter_modules(draw.__path__, 'buckshot.draw.')];"
        "print({'pandas', 'plotly', 'ipywidgets', 'buckshot.widgets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_jammed_seat_is_called_jammed():
    line, rules = "p1=2 p2=2 tube=1L1B cuffed=p2", bs.Rules.game("mp")
    for shown in (table_markup(bs.Position.parse(line), rules), str(bs.advise(line, rules))):
        assert "jammed" in shown
        assert "cuffed" not in shown.replace("bs-cuffed", "")
    assert "cuffed" in str(bs.advise(line))


def test_a_rivals_worse_move_shows_as_a_gain():
    advice = bs.advise("p1=1 p2=1 tube=2L1B turn=p2", bs.Rules.game("mp"))
    gain = advice.moves[1].value - advice.moves[0].value
    assert f"(+{gain:.4f} for p1)" in str(advice)
    assert f"+{100 * gain:.2f}" in advice_html(advice)
    assert f"+{100 * gain:.2f}" in [each.text for each in advice.plot().layout.annotations]


def test_named_seats_are_you_and_the_dealer():
    names = SeatNames(you=bs.Seat.P1, dealer=bs.Seat.P2)
    advice = bs.advise("p1=2[adr] p2=2[cuff] tube=2L2B known=p1:1L")
    ranking = headline_markup(advice, names) + moves_markup(advice, names)
    for words in ("Shoot the dealer", "Shoot yourself", "Your chance", "from the dealer"):
        assert words in ranking
    assert not re.search(r"\bp[12]\b", ranking)
    table = table_markup(advice.position, names=names)
    assert all(words in table for words in (">You<", ">The dealer<", "you saw"))
