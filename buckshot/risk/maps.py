"""Maps: territories, borders, continents and the values of card sets."""

from __future__ import annotations

import dataclasses
import functools
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from buckshot.common import shapes, storage
from buckshot.common.errors import BuckshotError, RulesError
from buckshot.common.settings import named, whole
from buckshot.risk.kernels.layout import MAX_TERRITORIES
from buckshot.risk.toolkit import map_archive

Neighbours = tuple[tuple[int, ...], ...]

WILD_PICTURE = "Wildcard"

_KIND, _VERSION = "map", 1
_MAX_NAME_LENGTH = 80
_MAX_ENTRIES = 100
_MAX_INPUT_ENTRIES = 2 * MAX_TERRITORIES
_MAX_ERRORS = 8
# `str.isprintable` rejects these, but French, Japanese, Persian and emoji need them.
_SPECIAL_SPACES = str.maketrans(dict.fromkeys("\u00a0\u202f\u3000\u200c\u200d", " "))
_OPTIONAL_KEYS = ("name", "pictures", "set_values", "set_increment")
_TERRITORY = shapes.Object(dict.fromkeys(("name", "continent", "neighbours"), object))
_SHAPE = shapes.Object(
    {"continents": dict, "territories": [_TERRITORY]}, dict.fromkeys(_OPTIONAL_KEYS, object)
)
_read_bonus = whole(0, 1000)
_read_set_value = whole(1, 1000)


class Continent(NamedTuple):
    name: str
    bonus: int
    territories: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Map:
    """A validated map. Ids are indices into `territories`. `pictures` omits the wild card."""

    territories: tuple[str, ...]
    neighbours: Neighbours
    continents: tuple[Continent, ...]
    pictures: tuple[str, ...] = ("Cannon", "Horse", "Soldier")
    set_values: tuple[int, ...] = (4, 6, 8, 10, 12, 15)
    set_increment: int = 5
    name: str = dataclasses.field(default="Custom", compare=False)

    def __post_init__(self) -> None:
        for field, value in self._canonical().items():
            object.__setattr__(self, field, value)
        # Each check relies on the ones before it.
        for check in (self._list_errors, self._border_errors, self._connectivity_errors):
            _raise_if_any(check())

    def __repr__(self) -> str:
        return f"<Map {self.name!r}: {len(self.territories)} territories, {self.borders} borders>"

    @property
    def borders(self) -> int:
        return sum(map(len, self.neighbours)) // 2

    @functools.cached_property
    def _continent_of(self) -> dict[int, int]:
        """The index in `continents` of each territory's continent."""
        return {land: n for n, each in enumerate(self.continents) for land in each.territories}

    def id_of(self, territory: str) -> int:
        if territory not in self.territories:
            raise RulesError(f"the map has no territory called {territory!r}")
        return self.territories.index(territory)

    def with_border(self, first: str, second: str) -> Map:
        """Return a copy with one more border, listed last among both territories' neighbours."""
        neighbours = list(self.neighbours)
        neighbours[self.id_of(first)] += (self.id_of(second),)
        neighbours[self.id_of(second)] += (self.id_of(first),)
        return dataclasses.replace(self, neighbours=tuple(neighbours))

    @staticmethod
    @functools.cache
    def world() -> Map:
        """Return the toolkit's world map, which has 42 territories and 82 borders."""
        return Map.load(storage.shipped_folder() / "maps/world.json")

    @classmethod
    def load(cls, path: storage.PathLike) -> Map:
        """Read a JSON map, or one of the toolkit's zip archives."""
        if map_archive.is_archive(path):
            fields = map_archive.read(path)
        else:
            fields = storage.read_document(path, _KIND, _VERSION, header_optional=True).body
        with storage.prefixed_errors(str(path)):
            return cls.from_dict(fields)

    def save(self, path: storage.PathLike) -> None:
        """Write the map as JSON."""
        storage.write_document(path, _KIND, _VERSION, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "continents": {each.name: each.bonus for each in self.continents},
            "pictures": list(self.pictures),
            "set_values": list(self.set_values),
            "set_increment": self.set_increment,
            "territories": [
                {
                    "name": name,
                    "continent": self.continents[self._continent_of[land]].name,
                    "neighbours": [self.territories[other] for other in self.neighbours[land]],
                }
                for land, name in enumerate(self.territories)
            ],
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Map:
        try:
            shapes.parse(fields, _SHAPE, "map")
        except BuckshotError as error:
            raise RulesError(*error.faults) from None
        bonuses, rows = fields["continents"], fields["territories"]
        _check_size(len(rows))
        if len(bonuses) > MAX_TERRITORIES:
            raise RulesError(f"a map has at most {MAX_TERRITORIES} continents, not {len(bonuses)}")
        names = tuple(_read_name("territory", row["name"]) for row in rows)
        _raise_if_any(_duplicate_errors("territory", names))
        _raise_if_any(error for row in rows for error in _unknown_names(row, names, tuple(bonuses)))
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
        names = tuple(
            _read_name("territory", each) for each in _read_list("territories", self.territories)
        )
        _check_size(len(names))

        def ids(what: str, values: Any) -> tuple[int, ...]:
            return tuple(named(what, whole(0, len(names) - 1), v) for v in _read_list(what, values))

        def continent(entry: Any) -> Continent:
            if len(_read_list("a continent", entry)) != len(Continent._fields):
                raise RulesError(f"a continent is (name, bonus, territories), not {entry!r}")
            name = _read_name("continent", entry[0])
            bonus = named(f"the bonus of {name}", _read_bonus, entry[1])
            return Continent(name, bonus, tuple(sorted(ids(name, entry[2]))))

        pictures = (_read_name("picture", each) for each in _read_list("pictures", self.pictures))
        values = _read_list("set_values", self.set_values)
        return {
            "name": _read_name("map", self.name),
            "territories": names,
            "neighbours": tuple(
                ids("neighbours", n) for n in _read_list("neighbours", self.neighbours)
            ),
            "continents": tuple(map(continent, _read_list("continents", self.continents))),
            "pictures": tuple(picture for picture in pictures if picture != WILD_PICTURE),
            "set_values": tuple(named("set_values", _read_set_value, value) for value in values),
            "set_increment": named("set_increment", _read_bonus, self.set_increment),
        }

    def _list_errors(self) -> Iterator[str]:
        if len(self.neighbours) != len(self.territories):
            yield "neighbours: expected one list for each territory"
        for field in ("pictures", "set_values"):
            if not 1 <= len(getattr(self, field)) <= _MAX_ENTRIES:
                yield f"{field}: expected 1 to {_MAX_ENTRIES} entries"
        yield from _duplicate_errors("territory", self.territories)
        yield from _duplicate_errors("continent", tuple(each.name for each in self.continents))
        yield from _duplicate_errors("picture", self.pictures)

    def _border_errors(self) -> Iterator[str]:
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

    def _connectivity_errors(self) -> Iterator[str]:
        reached = distances(self.neighbours, [0])
        for land, name in enumerate(self.territories):
            if land not in reached:
                yield f"{name} cannot be reached from {self.territories[0]}"


def distances(neighbours: Neighbours, sources: Iterable[int]) -> dict[int, int]:
    """Return the number of borders between each reachable territory and the nearest source."""
    found = dict.fromkeys(sources, 0)
    queue = deque(found)
    while queue:
        here = queue.popleft()
        for each in neighbours[here]:
            if each not in found:
                found[each] = found[here] + 1
                queue.append(each)
    return found


def _raise_if_any(found: Iterable[str]) -> None:
    errors = list(found)
    if len(errors) > _MAX_ERRORS:
        raise RulesError(*errors[:_MAX_ERRORS], f"and {len(errors) - _MAX_ERRORS} more")
    if errors:
        raise RulesError(*errors)


def _check_size(count: int) -> None:
    if not 2 <= count <= MAX_TERRITORIES:
        raise RulesError(f"a map needs 2 to {MAX_TERRITORIES} territories, not {count}")


def _duplicate_errors(kind: str, names: tuple[str, ...]) -> Iterator[str]:
    return (f"the {kind} {name} is given twice" for name, n in Counter(names).items() if n > 1)


def _unknown_names(
    row: Mapping[str, Any], territories: tuple[str, ...], continents: tuple[str, ...]
) -> Iterator[str]:
    if row["continent"] not in continents:
        yield f"{row['name']} is in {row['continent']!r:.80}, which is not a continent"
    for other in _read_list(f"the neighbours of {row['name']}", row["neighbours"]):
        if other not in territories:
            yield f"{row['name']} borders {other!r:.80}, which is not a territory"


def _read_list(what: str, value: Any) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple | range):
        raise RulesError(f"{what}: expected a list, not {value!r:.80}")
    if len(value) > _MAX_INPUT_ENTRIES:
        raise RulesError(f"{what}: {len(value):,} entries are more than any map has")
    return tuple(value)


def _read_name(kind: str, value: Any) -> str:
    shown = value.translate(_SPECIAL_SPACES) if isinstance(value, str) else ""
    if shown.strip() and shown.isprintable():
        if len(value) <= _MAX_NAME_LENGTH:
            return str(value)
        raise RulesError(
            f"the {kind} name {value:.20}... is over {_MAX_NAME_LENGTH} characters long"
        )
    raise RulesError(f"a {kind} needs a name of printable text, not {value!r:.80}")
