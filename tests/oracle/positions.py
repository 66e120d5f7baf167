"""Hypothesis strategies for valid positions, each with the rules to solve it under."""

from dataclasses import dataclass, replace

from hypothesis import strategies as st

from .table import ITEMS

MODES = ("don", "mp", "story1", "story2", "story3")

# Hands drawn from a few items hold duplicates, and moves that commute or achieve nothing.
# That is where a search that prunes or reorders would go wrong.
PALETTES = (
    ITEMS,
    ("phone", "mg", "inv", "beer"),
    ("phone", "adr", "beer", "saw"),
    ("adr", "cig", "med"),
    ("adr", "cig", "med", "mg", "saw"),
    ("adr", "inv", "saw", "cuff", "mg"),
    ("adr", "jam", "rem", "cuff", "beer"),
    ("phone", "inv", "cig", "adr"),
)

SETTINGS = {
    "reload_turn": st.sampled_from(["keep", "p1", "dealer"]),
    "saw_survives": st.booleans(),
    "clear_cuffs": st.booleans(),
    "item_limit": st.integers(1, 8),
    "med_success": st.sampled_from([0.0, 0.25, 0.4, 0.8, 1.0]),
    "med_heal": st.integers(0, 3),
    "heal_floor": st.integers(1, 3),
}
SOME_ITEMS = st.lists(st.sampled_from(ITEMS), min_size=1, max_size=3).map(tuple)
DEALER_SETTINGS = {
    "dealer_priority": st.permutations(ITEMS).map(lambda items: tuple(items[:6])),
    "dealer_never_uses": SOME_ITEMS,
    "dealer_counts": st.booleans(),
    "dealer_coin": st.sampled_from(["fair", "majority", "bold", "odds", "attack"]),
    "dealer_beer_memory": st.sampled_from(["nothing", "aim", "belief"]),
    "dealer_stale_list": st.booleans(),
    "dealer_wastes_cigarettes": st.booleans(),
    "dealer_items_per_load": st.integers(0, 2),
    "dealer_item_pool": SOME_ITEMS,
}
SMALL_DEALS = st.sampled_from([0, 0, 1, (0, 1), (1, 2)])


@dataclass(frozen=True)
class Case:
    """A position, with the true order of its shells kept apart so that a test can change it."""

    tokens: tuple[str, ...]
    shells: str
    sightings: dict[str, list[int]]
    untyped: bool  # write `?` for the shells that the advised seat has not seen
    rules: str
    mode: str
    settings: dict
    opponent: str
    reloads: int
    seat: str

    @property
    def hidden(self):
        """The offsets whose types the advised seat cannot know."""
        seen = set(self.sightings.get(self.seat, ()))
        if "sawed" in self.tokens and any(t.startswith("dealer=seen") for t in self.tokens):
            seen.add(0)
        return [offset for offset in range(len(self.shells)) if offset not in seen]

    @property
    def line(self):
        types = list(self.shells)
        for offset in self.hidden if self.untyped else ():
            types[offset] = "?"
        known = [
            f"known={seat}:" + ",".join(f"{offset}{types[offset]}" for offset in offsets)
            for seat, offsets in self.sightings.items()
            if offsets
        ]
        return " ".join([*self.tokens, *known])

    def with_hidden_shells(self, types):
        shells = list(self.shells)
        for offset, kind in zip(self.hidden, types, strict=True):
            shells[offset] = kind
        return replace(self, shells="".join(shells))

    def __repr__(self):
        names = ("rules", "mode", "opponent", "reloads", "seat")
        options = {name: getattr(self, name) for name in names} | self.settings
        return f"solve({self.line!r}, {', '.join(f'{k}={v!r}' for k, v in options.items())})"


def one_in(count):
    return st.sampled_from([False] * (count - 1) + [True])


@st.composite
def cases(
    draw,
    rules,
    opponent,
    *,
    modes=MODES,
    reloads=0,
    secrets=False,
    crowded=False,
    one_type=False,
    palettes=PALETTES,
    changed_dealer=False,
):
    """Positions small enough for the oracle, mostly.

    With `secrets`, a rival has seen the chamber, and the advised seat cannot tell its type. With
    `crowded`, hands are big and the tube is short and mixed. With `one_type`, two seats face a tube
    that is all live or all blank.
    """
    scripted = opponent == "dealer"
    mode = draw(st.sampled_from([mode for mode in modes if not (scripted and mode == "mp")]))
    counts = [2, 2, 3] if reloads else [2, 2, 3, 3, 4]
    count = 2 if scripted or one_type else draw(st.sampled_from(counts))
    names = [f"p{number}" for number in range(1, count + 1)]
    advised = "p1" if scripted else draw(st.sampled_from(names))
    rivals = [name for name in names if name != advised]

    settings = draw(_settings(rules, reloads))
    if changed_dealer:
        settings |= draw(st.fixed_dictionaries({}, optional=DEALER_SETTINGS))
    six_charges = (rules, mode) == ("game", "story3") and "heal_floor" not in settings
    maximum = 6 if six_charges else draw(st.sampled_from([2, 1, 3] if reloads else [3, 2, 4, 5]))
    shells = draw(_shells(3 if reloads else 4 if crowded else 8, mixed=secrets or crowded))
    shells = shells[:1] * min(len(shells), 3) if one_type else shells
    out = draw(_eliminated(names))
    living = [name for name in names if name not in out]
    mover = draw(st.sampled_from(living + living.count(advised) * [advised]))

    most_items = 2 if reloads else (10 if len(shells) <= 4 else 7) // count
    hand_sizes = range(most_items - 1, 16 // count + 1) if crowded else range(most_items, -1, -1)
    tokens = draw(_seats(names, out, maximum, hand_sizes, palettes))
    tokens += [f"tube={shells.count('L')}L{shells.count('B')}B", f"turn={mover}"]
    marks = draw(_marks(living, mover))
    tokens += marks + draw(_flags(count, shells))
    if rules == "game" and mode == "story1":
        tokens.append(f"load={draw(st.integers(1, 6))}")

    sightings = {name: draw(_offsets(shells)) for name in names}
    if secrets:
        spy = draw(st.sampled_from(rivals))
        sightings[spy] = sorted({0, *sightings[spy]})
        sightings[advised] = [offset for offset in sightings[advised] if offset > 1]
    if shells:
        tokens += draw(_phone_reads(rivals, len(shells)))

    notes = []
    if scripted and mover == "p2" and shells and "cuffed=p2" not in marks and draw(st.booleans()):
        memory = settings.get("dealer_beer_memory", "aim" if mode == "don" else "belief")
        notes = draw(_dealer_notes(memory, tokens, shells))
        tokens.append("dealer=" + ",".join(notes))
    if "seen" in notes:
        sightings["p2"] = sorted({0, *sightings["p2"]})

    untyped = rules == "game" and "seen" not in notes and not secrets and draw(st.booleans())
    return Case(
        tuple(tokens), shells, sightings, untyped, rules, mode, settings, opponent, reloads, advised
    )


@st.composite
def _settings(draw, rules, reloads):
    changed = draw(st.lists(st.sampled_from(list(SETTINGS)), max_size=3, unique=True))
    settings = {name: draw(SETTINGS[name]) for name in changed}
    if rules == "classic" and reloads:
        settings["items_per_load"] = draw(SMALL_DEALS)
    return settings


@st.composite
def _shells(draw, most, mixed):
    sizes = [size for size in (3, 4, 2, 3, 4, 5, 2, 5, 6, 1, 7, 8, 0) if 2 * mixed <= size <= most]
    size = draw(st.sampled_from(sizes))
    start = draw(st.sampled_from(["LB", "BL"])) if mixed else ""
    rest = size - len(start)
    lives = draw(st.sampled_from([(rest + 1) // 2, rest // 2, *range(rest + 1)]))
    return start + "".join(draw(st.permutations("L" * lives + "B" * (rest - lives))))


@st.composite
def _eliminated(draw, names):
    if not draw(one_in(30 if len(names) == 2 else 3)):
        return []
    return draw(st.lists(st.sampled_from(names), min_size=1, max_size=max(len(names) - 2, 1)))


@st.composite
def _seats(draw, names, out, maximum, hand_sizes, palettes):
    items = st.sampled_from(draw(st.sampled_from(palettes)))
    tokens = []
    for name in names:
        own_maximum = draw(st.integers(1, 5)) if maximum < 6 and draw(one_in(8)) else maximum
        charges = 0 if name in out else draw(st.integers(1, own_maximum))
        size = draw(st.sampled_from(hand_sizes))
        hand = ",".join(draw(items) for _ in range(size))
        tokens.append(f"{name}={charges}/{own_maximum}" + (f"[{hand}]" if hand else ""))
    return tokens


@st.composite
def _marks(draw, living, mover):
    tokens = []
    for name in living:
        if draw(one_in(10 if name == mover else 4)):
            mark = "cuffed" if name == mover else draw(st.sampled_from(["cuffed", "skipped"]))
            tokens.append(f"{mark}={name}")
    return tokens


@st.composite
def _flags(draw, seats, shells):
    flags = ["sawed", "restraintused", "dir=ccw"]
    flags += ["inverted"] if shells else []
    flags += ["listcigs"] if seats == 2 else []
    return [flag for flag in flags if draw(one_in(6))]


@st.composite
def _offsets(draw, shells):
    if not shells or not draw(one_in(3)):
        return []
    return sorted(draw(st.sets(st.integers(0, len(shells) - 1), min_size=1, max_size=3)))


@st.composite
def _phone_reads(draw, rivals, shells):
    tokens = []
    for name in rivals:
        if draw(one_in(4 * len(rivals))):
            least = 3 if name == "p2" else 2
            sizes = draw(st.lists(st.integers(max(shells, least), 8), min_size=1, max_size=2))
            tokens.append(f"phoned={name}@" + ",".join(map(str, sorted(sizes, reverse=True))))
    return tokens


@st.composite
def _dealer_notes(draw, memory, tokens, shells):
    if "sawed" in tokens:
        fires_live = (shells[0] == "L") != ("inverted" in tokens)
        notes = ["aim:p1", "seen"] if fires_live else ["aim:p1"]
    else:
        notes = ["seen", {"aim": "aim:self", "belief": "believes:B", "nothing": "seen"}[memory]]
    note = draw(st.sampled_from(notes))
    return draw(st.sampled_from([[note], [note, "med"], ["med"]]))
