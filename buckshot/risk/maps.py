"""A map: territories, borders, continents and what its cards are worth."""

from __future__ import annotations

import dataclasses
import functools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any, NamedTuple

from buckshot.common import storage
from buckshot.common.errors import FileFormatError, RulesError
from buckshot.common.settings import named, whole
from buckshot.risk import map_zip
from buckshot.risk.kernels.layout import MAX_TERRITORIES

WILD_PICTURE = "Wildcard"

_KIND, _VERSION = "map", 1
_LONGEST_NAME = 80
_LONGEST_LIST = 100
_LONGEST_INPUT = 2 * MAX_TERRITORIES
_MOST_FAULTS = 8
# Python calls these unprintable, but French, Japanese, Persian and emoji are written with them.
_BLANKS_OF_SCRIPTS = str.maketrans(dict.fromkeys("\u00a0\u202f\u3000\u200c\u200d", " "))
_OPTIONAL_KEYS = ("name", "pictures", "set_values", "set_increment")
_bonus = whole(0, 1000)
_set_value = whole(1, 1000)


class Continent(NamedTuple):
    name: str
    bonus: int
    territories: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Map:
    """A territory's id is its place in `territories`. `pictures` leaves out the wild card."""

    territories: tuple[str, ...]
    neighbours: tuple[tuple[int, ...], ...]
    continents: tuple[Continent, ...]
    pictures: tuple[str, ...] = ("Cannon", "Horse", "Soldier")
    set_values: tuple[int, ...] = (4, 6, 8, 10, 12, 15)
    set_increment: int = 5
    name: str = dataclasses.field(default="Custom", compare=False)

    def __post_init__(self) -> None:
        for field, value in self._canonical().items():
            object.__setattr__(self, field, value)
        # Each check relies on the ones before it.
        for check in (self._list_faults, self._link_faults, self._reach_faults):
            _refuse(list(check()))

    def __repr__(self) -> str:
        return f"<Map {self.name!r}: {len(self.territories)} territories, {self.borders} borders>"

    @property
    def borders(self) -> int:
        return sum(map(len, self.neighbours)) // 2

    def id_of(self, territory: str) -> int:
        if territory not in self.territories:
            raise RulesError(f"the map has no territory called {territory!r}")
        return self.territories.index(territory)

    def with_border(self, first: str, second: str) -> Map:
        """This map with one more border, which comes last among both sides' neighbours."""
        neighbours = list(self.neighbours)
        neighbours[self.id_of(first)] += (self.id_of(second),)
        neighbours[self.id_of(second)] += (self.id_of(first),)
        return dataclasses.replace(self, neighbours=tuple(neighbours))

    @staticmethod
    @functools.cache
    def world() -> Map:
        """The toolkit's world: 42 territories and 82 borders."""
        with resources.as_file(resources.files("buckshot.data") / "maps/world.json") as path:
            return Map.load(path)

    @classmethod
    def load(cls, path: storage.PathLike) -> Map:
        """Read a JSON map, or one of the toolkit's zip archives."""
        if map_zip.is_archive(path):
            fields = map_zip.read(path)
        else:
            fields = storage.read_document(path, _KIND, _VERSION, header_optional=True).body
        try:
            return cls.from_dict(fields)
        except RulesError as error:
            raise FileFormatError(f"{path}: {error}") from None

    def save(self, path: storage.PathLike) -> None:
        """Write the map as JSON."""
        storage.write_document(path, _KIND, _VERSION, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        home = {land: each.name for each in self.continents for land in each.territories}
        return {
            "name": self.name,
            "continents": {each.name: each.bonus for each in self.continents},
            "pictures": list(self.pictures),
            "set_values": list(self.set_values),
            "set_increment": self.set_increment,
            "territories": [
                {
                    "name": name,
                    "continent": home[land],
                    "neighbours": [self.territories[other] for other in self.neighbours[land]],
                }
                for land, name in enumerate(self.territories)
            ],
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Map:
        _check_keys("a map", fields, ("continents", "territories"), _OPTIONAL_KEYS)
        bonuses, rows = fields["continents"], _listed("territories", fields["territories"])
        if not isinstance(bonuses, Mapping):
            raise RulesError("continents: expected a bonus for each continent's name")
        _refuse(list(_count_faults(len(rows))))
        if len(bonuses) > MAX_TERRITORIES:
            raise RulesError(f"a map has at most {MAX_TERRITORIES} continents, not {len(bonuses)}")
        for number, row in enumerate(rows, 1):
            _check_keys(f"territory number {number}", row, ("name", "continent", "neighbours"))
        names = tuple(_name("territory", row["name"]) for row in rows)
        _refuse(list(_repeats("territory", names)))
        _refuse([fault for row in rows for fault in _unknown_names(row, names, tuple(bonuses))])
        homes = [row["continent"] for row in rows]
        return cls(
            names,
            tuple(tuple(map(names.index, row["neighbours"])) for row in rows),
            tuple(
                Continent(name, bonus, tuple(i for i, home in enumerate(homes) if home == name))
                for name, bonus in bonuses.items()
            ),
            **{key: fields[key] for key in _OPTIONAL_KEYS if key in fields},
        )

    def _canonical(self) -> dict[str, Any]:
        names = tuple(_name("territory", each) for each in _listed("territories", self.territories))
        _refuse(list(_count_faults(len(names))))

        def ids(what: str, values: Any) -> tuple[int, ...]:
            return tuple(named(what, whole(0, len(names) - 1), v) for v in _listed(what, values))

        def continent(entry: Any) -> Continent:
            if len(_listed("a continent", entry)) != len(Continent._fields):
                raise RulesError(f"a continent is (name, bonus, territories), not {entry!r}")
            name = _name("continent", entry[0])
            bonus = named(f"the bonus of {name}", _bonus, entry[1])
            return Continent(name, bonus, tuple(sorted(ids(name, entry[2]))))

        pictures = (_name("picture", each) for each in _listed("pictures", self.pictures))
        values = _listed("set_values", self.set_values)
        return {
            "name": _name("map", self.name),
            "territories": names,
            "neighbours": tuple(
                ids("neighbours", n) for n in _listed("neighbours", self.neighbours)
            ),
            "continents": tuple(map(continent, _listed("continents", self.continents))),
            "pictures": tuple(picture for picture in pictures if picture != WILD_PICTURE),
            "set_values": tuple(named("set_values", _set_value, value) for value in values),
            "set_increment": named("set_increment", _bonus, self.set_increment),
        }

    def _list_faults(self) -> Iterator[str]:
        if len(self.neighbours) != len(self.territories):
            yield "neighbours: expected one list for each territory"
        for field in ("pictures", "set_values"):
            if not 1 <= len(getattr(self, field)) <= _LONGEST_LIST:
                yield f"{field}: expected 1 to {_LONGEST_LIST} entries"
        yield from _repeats("territory", self.territories)
        yield from _repeats("continent", tuple(each.name for each in self.continents))
        yield from _repeats("picture", self.pictures)

    def _link_faults(self) -> Iterator[str]:
        names = self.territories
        homes = Counter(land for each in self.continents for land in each.territories)
        yield from (f"{each.name} has no territory" for each in self.continents if not each[2])
        for land, others in enumerate(self.neighbours):
            if homes[land] != 1:
                yield f"{names[land]} must be in one continent, not {homes[land]}"
            for other, times in Counter(others).items():
                if other == land:
                    yield f"{names[land]} borders itself"
                elif times > 1:
                    yield f"{names[land]} lists {names[other]} twice"
                elif land not in self.neighbours[other]:
                    yield f"{names[land]} borders {names[other]}, but not the other way round"

    def _reach_faults(self) -> Iterator[str]:
        reached, frontier = {0}, {0}
        while frontier:
            frontier = {other for land in frontier for other in self.neighbours[land]} - reached
            reached |= frontier
        for land, name in enumerate(self.territories):
            if land not in reached:
                yield f"{name} cannot be reached from {self.territories[0]}"


def _refuse(faults: list[str]) -> None:
    if len(faults) > _MOST_FAULTS:
        raise RulesError(*faults[:_MOST_FAULTS], f"and {len(faults) - _MOST_FAULTS} more")
    if faults:
        raise RulesError(*faults)


def _count_faults(count: int) -> Iterator[str]:
    if not 2 <= count <= MAX_TERRITORIES:
        yield f"a map needs 2 to {MAX_TERRITORIES} territories, not {count}"


def _repeats(kind: str, names: tuple[str, ...]) -> Iterator[str]:
    return (f"the {kind} {name} is given twice" for name, n in Counter(names).items() if n > 1)


def _unknown_names(
    row: Mapping[str, Any], territories: tuple[str, ...], continents: tuple[str, ...]
) -> Iterator[str]:
    if row["continent"] not in continents:
        yield f"{row['name']} is in {row['continent']!r:.80}, which is not a continent"
    for other in _listed(f"the neighbours of {row['name']}", row["neighbours"]):
        if other not in territories:
            yield f"{row['name']} borders {other!r:.80}, which is not a territory"


def _check_keys(
    what: str, fields: Any, needed: tuple[str, ...], optional: tuple[str, ...] = ()
) -> None:
    if not isinstance(fields, Mapping):
        raise RulesError(f"{what} must be an object with {', '.join(needed)}")
    unknown = [f"{what} has an unknown key {k!r:.80}" for k in fields if k not in needed + optional]
    _refuse([f'{what} has no "{key}"' for key in needed if key not in fields] + unknown)


def _listed(what: str, value: Any) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple | range):
        raise RulesError(f"{what}: expected a list, not {value!r:.80}")
    if len(value) > _LONGEST_INPUT:
        raise RulesError(f"{what}: {len(value):,} entries are more than any map has")
    return tuple(value)


def _name(kind: str, value: Any) -> str:
    shown = value.translate(_BLANKS_OF_SCRIPTS) if isinstance(value, str) else ""
    if shown.strip() and shown.isprintable():
        if len(value) <= _LONGEST_NAME:
            return str(value)
        raise RulesError(f"the {kind} name {value:.20}... is over {_LONGEST_NAME} characters long")
    raise RulesError(f"a {kind} needs a name of printable text, not {value!r:.80}")
