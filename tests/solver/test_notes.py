from html import escape

import pytest

import buckshot as bs
from buckshot.knowledge.request import make_request
from buckshot.model.names import SeatNames
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.ranking import RankingView

DON, MP = bs.Rules.game(), bs.Rules.game("mp")
CUFFS_IN_MP = "p1=2/4[cuff,saw] p2=2/4 tube=2L1B"


@pytest.mark.parametrize(
    ("rules", "line", "words"),
    [
        (MP, CUFFS_IN_MP, "This mode has no handcuffs"),
        (DON, "p1=2[jam] p2=2[jam] tube=2L1B", "(Jammer held by p1, p2)"),
        (DON, "p1=2 p2=2[rem] tube=2L1B", "no remote"),
        (MP, "p1=2[rem] p2=2 p3=0/2 tube=2L1B", "changes nothing between two seats"),
        (bs.Rules.classic("mp"), "p1=2[rem] p2=2 tube=1L1B", "needs 3 seats alive"),
        (bs.Rules.classic("mp"), "p1=2 p2=2 p3=0/2[saw] tube=1L1B", "a seat that is out"),
        (
            MP.replace(default_opponent="minimiser"),
            "p1=2[mg] p2=2[mg,phone] tube=2L1B",
            "Glass held by p2; Burner Phone held by p2",
        ),
        (bs.Rules.game("story3"), "p1=2/6[cig] p2=6 tube=2L1B", "can no longer heal"),
        (MP, "p1=2[med] p2=2 tube=2L1B", "never deal"),
        (bs.Rules.game("story2"), "p1=2 p2=2 tube=2L1B known=p2:1L", "does not remember"),
    ],
)
def test_a_note_names_what_the_rules_never_use(rules, line, words):
    [note] = bs.advise(line, rules, reloads=0).notes
    assert words in note


@pytest.mark.parametrize(
    ("rules", "tube", "token"),
    [
        (DON, "2L1B", "load=3"),
        (DON, "2L1B", "dir=ccw"),
        (MP, "2L1B", "listcigs"),
        (MP, "2L1B", "restraintused"),
        (MP, "1L1B", "phoned=p2@2"),
        (DON, "0L0B", "cuffed=p2"),
        (DON, "0L0B", "turn=p2"),
        (bs.Rules.classic("mp"), "0L0B", "sawed"),
    ],
)
def test_a_mark_that_is_called_ignored_changes_no_value(rules, tube, token):
    line = f"p1=2[saw] p2=3[beer] tube={tube}"
    plain, marked = (bs.advise(each, rules, reloads=0) for each in (line, f"{line} {token}"))
    [note] = marked.notes
    assert note.startswith(f"{token} is ignored")
    assert (plain.notes, plain.value) == ((), pytest.approx(marked.value))


def test_what_counts_has_no_note():
    line = "p1=2[cuff] p2=2[mg] tube=2L1B load=2 listcigs restraintused"
    assert bs.advise(line, bs.Rules.game("story2")).notes == ()


def test_a_note_shows_wherever_advice_does(tmp_path):
    advice = bs.advise(CUFFS_IN_MP, MP)
    [note] = advice.notes
    (tmp_path / "in.txt").write_text(CUFFS_IN_MP)
    file = bs.advise_file(tmp_path / "in.txt", MP, progress=None)
    file.save(tmp_path / "out.csv")
    ranking = RankingView(SerialRunner())
    ranking.ask(make_request(CUFFS_IN_MP, MP))
    ranking.wait()

    assert advice.to_dict()["notes"] == [note]
    for text in (str(advice), str(file), (tmp_path / "out.csv").read_text()):
        assert note in text
    for markup in (advice._repr_html_(), file._repr_html_(), ranking.markup()):
        assert escape(note) in markup
    assert any("no handcuffs" in each.text for each in advice.plot().layout.annotations)


def test_a_players_screen_has_notes_on_items_and_none_on_notation():
    ranking = RankingView(SerialRunner())
    ranking.ask(make_request(f"{CUFFS_IN_MP} load=2", MP), names=SeatNames(you=bs.Seat.P1))
    ranking.wait()
    assert "Handcuffs held by you" in ranking.markup()
    assert "load=2" not in ranking.markup()
