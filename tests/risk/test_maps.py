import json
import zipfile
from xml.etree import ElementTree

import pytest

from buckshot.common.errors import FileFormatError, RulesError
from buckshot.risk import Continent, Game, Map, Rules
from buckshot.risk.toolkit import map_archive

XML = """<ruleset>
<continent name="West" value="2"/><continent name="East" value="1"/>
<cards><picture>Ship</picture><picture>Fort</picture><card>3</card><increase>2</increase></cards>
<territories>
<territory name="A" continent="West"><neighbor>B</neighbor></territory>
<territory name="B" continent="West"><neighbor>C</neighbor><neighbor> A </neighbor></territory>
<territory name="C" continent="East"><neighbor>B</neighbor></territory>
</territories></ruleset>"""
CONTINENTS = (Continent("West", 2, (0, 1)), Continent("East", 1, (2,)))
LINE = Map(("A", "B", "C"), ((1,), (2, 0), (1,)), CONTINENTS, ("Ship", "Fort"), (3,), 2)


def zipped(folder, text, member="territory.xml"):
    with zipfile.ZipFile(folder / "map.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, text)
    return folder / "map.zip"


def test_the_two_worlds():
    world, printed = Rules.toolkit().map, Rules.board_game().map
    assert (len(world.territories), world.borders, printed.borders) == (42, 82, 83)
    assert [each.bonus for each in world.continents] == [5, 2, 3, 5, 7, 2]
    assert world.neighbours[1] == (0, 3, 4, 2)
    assert printed.neighbours[16] == (*world.neighbours[16], 24)


def test_round_trips(tmp_path):
    Map.world().save(tmp_path / "world.json")
    assert Map.load(tmp_path / "world.json") == Map.world()
    for rules in (Rules.toolkit(map=LINE, starting_troops=5), Rules.board_game()):
        assert Rules.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules


@pytest.mark.parametrize("member", ["territory.xml", "folder/territory.xml"])
def test_a_toolkit_archive(tmp_path, member):
    assert Map.load(zipped(tmp_path, XML, member)) == LINE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (XML[:200], "not valid XML.*line"),
        ("<graphics/>", "must start with <ruleset>"),
        (XML.replace(' value="2"', ""), 'West has no "value"'),
        (XML.replace('value="2"', 'value="two"'), "bonus of West"),
        (XML.replace('"East" value', '"West" value'), "West is given twice"),
        (XML.replace("<neighbor> A </neighbor>", ""), "A borders B, but not the other way"),
        ('<!DOCTYPE r [<!ENTITY a "b">]>' + XML, "declares entities"),
        (XML + " " * map_archive.MAX_XML_BYTES, "larger than the limit of 2 MB"),
    ],
    ids=range(8),
)
def test_bad_xml(tmp_path, text, cause):
    with pytest.raises(FileFormatError, match=f"map.zip.*{cause}"):
        Map.load(zipped(tmp_path, text))


def test_an_archives_continents_come_in_the_order_of_their_first_territories(tmp_path):
    root = ElementTree.fromstring(XML)
    west, east = root.iter("continent")
    west.attrib, east.attrib = east.attrib, west.attrib
    assert Map.load(zipped(tmp_path, ElementTree.tostring(root, "unicode"))) == LINE


def test_bad_archives(tmp_path, monkeypatch):
    with pytest.raises(FileFormatError, match="holds no territory"):
        Map.load(zipped(tmp_path, XML, "other.xml"))
    with pytest.raises(FileFormatError, match="cannot read"):
        Map.load(tmp_path / "missing.zip")
    path = zipped(tmp_path, XML)
    whole = path.read_bytes()
    for damaged in (b"", whole[:-30], whole[:60] + bytes(20) + whole[80:]):
        path.write_bytes(damaged)
        with pytest.raises(FileFormatError, match="cut off, damaged"):
            Map.load(path)
    monkeypatch.setattr(map_archive, "MAX_ARCHIVE_BYTES", 100)
    with pytest.raises(FileFormatError, match="larger than the limit"):
        Map.load(path)


def test_no_damaged_byte_escapes_as_another_error(tmp_path):
    path = zipped(tmp_path, XML)
    whole, refused = path.read_bytes(), 0
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        try:
            assert Map.load(path) == LINE
        except FileFormatError:
            refused += 1
    assert refused > len(whole) / 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('["C", "A"]', '["Z", "A"]', "B borders 'Z', which is not a territory"),
        ('["C", "A"]', '["C", "A", "B"]', "B borders itself"),
        ('["C", "A"]', '["C", "A", "A"]', "B lists A twice"),
        ('["C", "A"]', '"CA"', "neighbours of B: expected a list"),
        ('"name": "C"', '"name": "A"', "A is given twice"),
        ('"name": "C"', '"name": 7', "needs a name"),
        ('"name": "C"', '"title": "C"', r"territories\[2\] has no 'name'"),
        ('"continent": "East"', '"continent": ["East"]', "not a continent"),
        ('"continent": "East"', '"continent": "West"', "East has no territory"),
        ('"West": 2', '"West": -2', "bonus of West"),
        ("[3]", "[]", "set_values"),
        ("]}]}", "]", "cut off"),
    ],
)
def test_bad_json(tmp_path, old, new, cause):
    path = tmp_path / "map.json"
    path.write_text(json.dumps(LINE.to_dict()).replace(old, new), encoding="utf-8")
    with pytest.raises(FileFormatError, match=f"map.json.*{cause}"):
        Map.load(path)


def test_a_map_that_nobody_could_win():
    with pytest.raises(RulesError, match="C cannot be reached from A"):
        Map(LINE.territories, ((1,), (0,), ()), CONTINENTS)


def test_games_that_cannot_start():
    with pytest.raises(RulesError, match="too small for 4"):
        Game(Rules(LINE), 4, seed=0)
    with pytest.raises(RulesError, match=r"20 starting troops .* at least 21"):
        Game(Rules(starting_troops=20), seed=0)
    with pytest.raises(RulesError, match="players"):
        Game(players=9, seed=0)
    with pytest.raises(RulesError, match="unknown rule 'fog'"):
        Rules.toolkit(fog=True)
