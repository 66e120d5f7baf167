import json
import re
from pathlib import Path
from random import Random

import pytest

from buckshot import FileFormatError
from buckshot.risk import AGENTS, Game, Log, Phase, Rules, match, read_log, write_log

SAMPLE = Path(__file__).parents[1] / "formats" / "risk-log-v1.log"
AWKWARD = ["a|b,1", "v1.2;x", '../<b>"é"\\\n%7C']


def played(names, rules=None, limit=5000):
    game, rng = Game(rules, len(names), seed=3), Random(3)
    while not game.is_over and len(game.history) < limit:
        game.play(AGENTS["attacker"](game.state.view(game.state.mover), rng))
    return Log.of(game, names)


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    path = tmp_path_factory.mktemp("logs") / "game.log"
    write_log(path, played(["a", "b"]))
    return path.read_text(encoding="utf-8").splitlines()


def read(tmp_path, lines, end="\n", **options):
    (tmp_path / "game.log").write_bytes(end.join(lines).encode())
    return read_log(tmp_path / "game.log", **options)


@pytest.mark.parametrize(
    "rules", [Rules.toolkit(), Rules.board_game(), Rules.toolkit(territory_bonus_cap=0)]
)
def test_a_game_reads_back_whole(tmp_path, rules):
    log = played(AWKWARD, rules)
    assert log.states[-1].sets_traded
    write_log(tmp_path / "game.log", log)
    assert read_log(tmp_path / "game.log") == log


def test_awkward_names_survive_a_reader_that_splits_blindly(tmp_path):
    write_log(tmp_path / "game.log", played(AWKWARD, limit=3))
    board, state, *_, result = (tmp_path / "game.log").read_text(encoding="utf-8").splitlines()
    assert (len(board.split("|")), len(state.split("|")), len(result.split("|"))) == (8, 10, 6)
    players = [player.split(".") for player in state.split("|")[1].split(";")[:-1]]
    assert [json.loads(name) for name, _, _, _, _ in players] == AWKWARD
    assert [field.split(",")[1] for field in result.split("|")[1:4]] == ["0.33"] * 3


def test_awkward_names_stay_inside_the_folder(tmp_path):
    names = [*AWKWARD, "界" * 300]
    match(dict.fromkeys(names, "random"), cycles=1, action_limit=2, logs=tmp_path / "logs")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path.parent.name for path in files] == ["logs"] * 4
    assert all(re.fullmatch(r"RISKGAME_[\w-]+_\d_\d{8}-\d{6}\.log", path.name) for path in files)
    assert set(read_log(files[0]).names) == set(names)


def test_lines_are_laid_out_as_the_toolkit_has_them(lines):
    assert lines[0].startswith(
        'RISKBOARD|"a".0.[].0.false;"b".1.[].0.false;|"Alaska"&0&[1, 3, 37];'
    )
    assert lines[1].startswith('RISKSTATE|"a".0.[].40.false;"b".1.[].40.false;|[0, 0, ')
    assert re.fullmatch(r'RISKACTION\|"PreAssign"\|null\|"[^"]+"\|null', lines[2])
    assert re.fullmatch(r"RISKRESULT\|[ab],1\|[ab],0\|Game End\|Turn Count = \d+", lines[-1])


def test_crlf_and_unescaped_names_are_read(tmp_path, lines):
    raw = [line.replace('"a".0', '"a.|;".0').replace("|a,", "|a.|;,") for line in lines]
    assert read(tmp_path, raw, "\r\n").names == ("a.|;", "b")


@pytest.mark.parametrize(
    ("number", "old", "new", "message"),
    [
        (1, "RISKBOARD", "hello", "not a RISK log: line 1"),
        (1, "[1, 3, 37]", "[1, 3]", "line 1: Kamchatka borders Alaska, but not"),
        (1, ".Wildcard.", ".Joker.", "line 1: .*no picture 'Joker'"),
        (2, "[0, 0, ", "[0, ", "line 2: .*each of 42 territories"),
        (3, "PreAssign", "Attack", "line 3: seat 0 cannot"),
        (3, '|null|"', '|null|"Lost ', "line 3: no territory is called 'Lost "),
        (3, "RISKACTION", "RISKSTATE", "line 3: expected RISKACTION"),
        (4, ".39.", ".38.", "line 4: this state cannot follow"),
        (4, ".39.", ".x.", "line 4: cannot read a player's free troops from 'x'"),
        (4, '"b".', '"c".', "line 4: its players are not"),
        (4, "|null|null", "", "line 4: a RISKSTATE line has 9 fields, and this one has 7"),
        (0, "Turn Count", "Turn", r"line \d+: the RISKRESULT is cut off or garbled"),
        (0, ",1|", ",0|", "scores do not match"),
    ],
)
def test_a_garbled_line_is_named(tmp_path, lines, number, old, new, message):
    garbled = list(lines)
    garbled[number - 1] = lines[number - 1].replace(old, new, 1)
    with pytest.raises(FileFormatError, match=message):
        read(tmp_path, garbled)


def test_a_cut_off_log_says_where(tmp_path, lines):
    with pytest.raises(FileFormatError, match="cut off at line 10"):
        read(tmp_path, [*lines[:9], lines[9][:50]])
    with pytest.raises(FileFormatError, match=r"line 11: .*nobody has won"):
        read(tmp_path, [*lines[:10], lines[-1]])
    with pytest.raises(FileFormatError, match="is empty"):
        read(tmp_path, [])


def test_random_damage_is_refused_or_harmless(tmp_path):
    text, rng, refused = SAMPLE.read_text(encoding="utf-8"), Random(0), 0
    for _ in range(150):
        at = rng.randrange(len(text))
        damage = rng.choice(["", "|", ";", '"', "-", "99999999999999999999", "[", "null", "\n"])
        try:
            read(tmp_path, [text[:at] + damage + text[at + 1 :]])
        except FileFormatError as error:
            assert "line" in str(error)
            refused += 1
    assert refused > 100


def test_unchecked_states_are_taken_as_written(tmp_path, lines):
    cheated = [*lines[:3], lines[3].replace(".39.", ".38."), *lines[4:]]
    assert read(tmp_path, cheated, check=False).states[1].reserves == (38, 40)


@pytest.mark.parametrize("check", [True, False])
def test_a_log_with_an_undeclared_extra_trade_opens_whole(tmp_path, check):
    log = read_log(SAMPLE.with_name("risk-log-v1-extra-trade.log"), check=check)
    assert [len(state.hands[2]) for state in log.states[241:244]] == [7, 4, 1]
    assert len(log.actions) == 254 and all(state.rules.extra_trade for state in log.states)
    write_log(tmp_path / "copy.log", log)
    assert read_log(tmp_path / "copy.log") == log


def test_a_log_whose_trading_ends_at_four_cards_has_the_toolkits_rules(tmp_path):
    old = read_log(SAMPLE.with_name("risk-log-v1-extra-trade.log"))
    game = Game(Rules.toolkit(map=old.rules.map), 3, seed=695)
    for action in old.actions[:242]:
        game.play(action)
    assert (game.state.phase, len(game.state.hands[2])) == (Phase.PLACE, 4)
    write_log(tmp_path / "game.log", Log.of(game, "abc"))
    assert read_log(tmp_path / "game.log").rules == game.rules


def test_a_log_says_who_forfeited(tmp_path):
    match({"a": "random", "b": lambda *_: 1 / 0, "c": "random"}, cycles=1, logs=tmp_path)
    logs = [read_log(path) for path in tmp_path.glob("*.log")]
    assert [log.names[log.result.forfeited_by] for log in logs] == ["b"] * 3
    assert "'b' forfeited" in repr(logs[0])
    assert played(["a", "b"], limit=3).result.forfeited_by is None


def test_the_toolkits_offender_need_not_be_the_last_states_mover(tmp_path, lines):
    # The toolkit plays a random action in place of the faulty one, and so the turn can pass.
    log = read(tmp_path, [*lines[:4], "RISKRESULT|a,0|b,1.0|Time Out|Turn Count = 1"])
    assert (log.result.forfeited_by, log.states[-1].mover) == (0, 1)


def test_the_sample_of_version_1_opens():
    log = read_log(SAMPLE)
    assert log.names == ("v1.0", "a|b")
    assert log.rules.real_deck and log.rules.starting_troops == 4
    assert log.result.reason == "Game End" and log.result.scores[log.states[-1].winner] == 1
