"""The toolkit's mutable classes, under its names. Their text forms are the lines of its logs.

As in the toolkit, instances compare and hash by identity.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, TypeVar

from buckshot.risk.toolkit.grammar import fields, items, join_items, quote, tagged, value, values

Value = TypeVar("Value")

_LEGACY_SPELLINGS = {
    "N. America": "North America",
    "S. America": "South America",
    "NorthwestTerritories": "Northwest Territories",
}


class ByName(dict[str, Value]):
    """A dict that also accepts the spellings of the toolkit's Python 2 edition."""

    def __missing__(self, name: str) -> Value:
        if _LEGACY_SPELLINGS.get(name) in self:
            return self[_LEGACY_SPELLINGS[name]]
        raise KeyError(name)


@dataclass(eq=False, repr=False)
class RiskTerritory:
    name: str
    id: int
    neighbors: list[int] = field(default_factory=list)

    def add_neighbor(self, neighbor: int) -> None:
        self.neighbors.append(neighbor)

    def to_string(self) -> str:
        return f"{quote(self.name, '|;&')}&{self.id}&{json.dumps(self.neighbors)}"

    def from_string(self, s: str) -> None:
        name, number, neighbors = fields(s, "&", 3, "a territory")
        self.name = value(name, "a territory's name", str)
        self.id = value(number, "a territory's id", int)
        self.neighbors = values(neighbors, "a territory's neighbours", int)


@dataclass(eq=False, repr=False)
class RiskContinent:
    name: str
    reward: int
    territories: list[int] = field(default_factory=list)

    def add_territory(self, territory: int) -> None:
        self.territories.append(territory)

    def to_string(self) -> str:
        return f"{quote(self.name, '|;&')}&{self.reward}&{json.dumps(self.territories)}"

    def from_string(self, s: str) -> None:
        name, reward, territories = fields(s, "&", 3, "a continent")
        self.name = value(name, "a continent's name", str)
        self.reward = value(reward, "a continent's reward", int)
        self.territories = values(territories, "a continent's territories", int)


@dataclass(eq=False, repr=False)
class RiskPlayer:
    name: str
    id: int
    free_armies: int
    conquered_territory: bool
    cards: list[int] = field(default_factory=list)

    def add_card(self, card: int) -> None:
        self.cards.append(card)

    def copy_player(self) -> RiskPlayer:
        cards = [*self.cards]
        return RiskPlayer(self.name, self.id, self.free_armies, self.conquered_territory, cards)

    def to_string(self) -> str:
        parts = (self.name, self.id, self.cards, self.free_armies, self.conquered_territory)
        return ".".join(quote(part, "|;.") for part in parts)

    def from_string(self, s: str) -> None:
        name, number, cards, free_armies, conquered = fields(s, ".", 5, "a player")
        self.name = value(name, "a player's name", str)
        self.id = value(number, "a player's id", int)
        self.cards = values(cards, "a player's cards", int)
        self.free_armies = value(free_armies, "a player's free troops", int)
        self.conquered_territory = value(conquered, "whether a player has conquered", bool)


@dataclass(eq=False, repr=False)
class RiskCard:
    territory: int | None
    picture: str
    id: int

    def print_card(self, board: RiskBoard) -> None:
        shown = "no territory" if self.territory is None else board.territories[self.territory].name
        print(f"Card {self.id}: {self.picture}, {shown}")

    def to_string(self) -> str:
        bare_picture = quote(self.picture, "|;.")[1:-1]
        return f"{quote(self.territory)}.{bare_picture}.{self.id}"

    def from_string(self, s: str) -> None:
        territory, picture, number = fields(s, ".", 3, "a card")
        self.territory = value(territory, "a card's territory", int, None)
        self.picture = value(picture if picture[:1] == '"' else f'"{picture}"', "a picture", str)
        self.id = value(number, "a card's id", int)


@dataclass(eq=False, repr=False)
class RiskAction:
    """An action, with territories given by name. `TurnInCards` has card ids in those fields."""

    type: str
    to_territory: Any
    from_territory: Any
    troops: Any

    def __repr__(self) -> str:
        parts = (self.type, self.to_territory, self.from_territory, self.troops)
        return f"RiskAction{parts!r}"

    def description(self, newline: bool = False) -> str:
        parts = {"FROM": self.from_territory, "TO": self.to_territory, "NUM": self.troops}
        given = [f"{label}: {part}" for label, part in parts.items() if part is not None]
        return ("\n" if newline else " ").join([str(self.type), *given])

    def print_action(self) -> None:
        print(self.description())

    def to_string(self) -> str:
        parts = (self.type, self.from_territory, self.to_territory, self.troops)
        return "|".join(["RISKACTION", *map(quote, parts)])

    def from_string(self, s: str) -> None:
        kind, source, target, troops = tagged(s, "RISKACTION", 4)
        self.type = value(kind, "the type of action", str)
        self.from_territory = value(source, "the action's source", str, int, None)
        self.to_territory = value(target, "the action's target", str, int, None)
        self.troops = value(troops, "the action's troops", int, None)


class RiskBoard:
    def __init__(self) -> None:
        self.territories: list[RiskTerritory] = []
        self.cards: list[RiskCard] = []
        self.players: list[RiskPlayer] = []
        self.pictures: list[str] = []
        self.turn_in_values: list[int] = []
        self.increment_value = 0
        self.continents: dict[str, RiskContinent] = ByName()
        self.territory_to_id: dict[str, int] = ByName()
        self.card_to_id: dict[str, int] = ByName()
        self.player_to_id: dict[str, int] = {}
        self.id_to_player: dict[int, str] = {}
        # The `bridge.Bridge` that connects this board to the engine.
        self._bridge: Any = None

    def add_player(self, player: RiskPlayer) -> None:
        self.players.append(player)
        self.player_to_id[player.name] = player.id
        self.id_to_player[player.id] = player.name

    def add_territory(self, territory: RiskTerritory) -> None:
        self.territories.append(territory)
        self.territory_to_id[territory.name] = territory.id

    def add_continent(self, continent: RiskContinent) -> None:
        self.continents[continent.name] = continent

    def add_card(self, card: RiskCard) -> None:
        self.cards.append(card)
        if card.territory is not None:
            if not 0 <= card.territory < len(self.territories):
                raise ValueError(f"card {card.id} shows a territory that is not on the board")
            self.card_to_id[self.territories[card.territory].name] = card.id

    def print_board(self) -> None:
        for continent in self.continents.values():
            print(f"{continent.name} (+{continent.reward})")
            for territory in (self.territories[each] for each in continent.territories):
                neighbors = ", ".join(self.territories[each].name for each in territory.neighbors)
                print(f"  {territory.id} {territory.name}: {neighbors}")

    def to_string(self) -> str:
        lists = (self.players, self.territories, self.continents.values(), self.cards)
        pictures = json.dumps(self.pictures).replace("|", "\\u007c")
        return "|".join(
            [
                "RISKBOARD",
                *(join_items(item.to_string() for item in each) for each in lists),
                *(quote(self.turn_in_values), quote(self.increment_value), pictures),
            ]
        )

    def from_string(self, s: str) -> None:
        players, territories, continents, cards, sets, step, pictures = tagged(s, "RISKBOARD", 7)
        RiskBoard.__init__(self)
        for text in items(players):
            self.add_player(_read(RiskPlayer("", 0, 0, False), text))
        for text in items(territories):
            self.add_territory(_read(RiskTerritory("", 0), text))
        for text in items(continents):
            self.add_continent(_read(RiskContinent("", 0), text))
        for text in items(cards):
            self.add_card(_read(RiskCard(None, "", 0), text))
        self.turn_in_values = values(sets, "the values of sets", int)
        self.increment_value = value(step, "the increase in the value of sets", int)
        self.pictures = values(pictures, "the pictures", str)


@dataclass(eq=False, repr=False)
class RiskState:
    players: list[RiskPlayer]
    armies: list[int]
    owners: list[int | None]
    current_player: int
    turn_type: str
    turn_in_number: int
    last_attacker: int | None
    last_defender: int | None
    cards: list[int]
    board: RiskBoard
    _bonus_taken: int = 0  # The toolkit has no cap on it, and so no such field.

    def copy_state(self) -> RiskState:
        """Return a copy of everything but the board, which is shared."""
        return RiskState(
            [player.copy_player() for player in self.players],
            [*self.armies],
            [*self.owners],
            self.current_player,
            self.turn_type,
            self.turn_in_number,
            self.last_attacker,
            self.last_defender,
            [*self.cards],
            self.board,
            self._bonus_taken,
        )

    def print_state(self) -> None:
        print(self)

    def __str__(self) -> str:
        mover = self.players[self.current_player].name
        lines = [f"{self.turn_type}: {mover} to move, {self.turn_in_number} sets traded"]
        for player in self.players:
            holdings = zip(self.board.territories, self.owners, self.armies, strict=False)
            held = [f"{at.name} {troops}" for at, owner, troops in holdings if owner == player.id]
            hand = f"{player.free_armies} to place, cards {player.cards}"
            lines.append(f"{player.name} ({hand}): {', '.join(held) or 'no territory'}")
        return "\n".join(lines)

    def to_string(self) -> str:
        parts = (
            *(self.armies, self.owners, self.current_player, self.turn_type, self.cards),
            *(self.turn_in_number, self.last_attacker, self.last_defender),
        )
        players = join_items(player.to_string() for player in self.players)
        return "|".join(["RISKSTATE", players, *map(quote, parts)])

    def from_string(self, s: str, board: RiskBoard) -> None:
        players, armies, owners, mover, phase, deck, sets, source, target = tagged(
            s, "RISKSTATE", 9
        )
        self.players = [_read(RiskPlayer("", 0, 0, False), text) for text in items(players)]
        self.armies = values(armies, "the troops", int)
        self.owners = values(owners, "the owners", int, None)
        self.current_player = value(mover, "the seat to move", int)
        self.turn_type = value(phase, "the phase", str)
        self.cards = values(deck, "the deck", int)
        self.turn_in_number = value(sets, "the number of sets traded", int)
        self.last_attacker = value(source, "the last attacker", int, None)
        self.last_defender = value(target, "the last defender", int, None)
        self.board = board


Item = TypeVar("Item", RiskPlayer, RiskTerritory, RiskContinent, RiskCard)


def _read(item: Item, text: str) -> Item:
    item.from_string(text)
    return item
