"""The value of a state: memoised expectiminimax over every move and outcome."""

from fractions import Fraction

from .dealer import Memory, dealer_pass
from .effects import reload
from .moves import legal_moves, outcomes
from .table import DEALER

TIE = Fraction(1, 10**12)


class TooManyStates(Exception):
    """The search outgrew the caller's `max_states`."""


class Search:
    """Values for one advised seat. `reloads` always counts those still to be searched."""

    def __init__(self, rules, advised, scripted, last_load, max_states):
        self.rules = rules
        self.advised = advised
        self.scripted = scripted
        self.last_load = last_load
        self.max_states = max_states
        self._values = {}
        self._choices = {}

    @property
    def states(self):
        return len(self._values)

    def is_scripted(self, seat):
        return self.scripted and seat == DEALER

    def moves(self, table):
        return legal_moves(self.rules, table, minimiser=table.mover != self.advised)

    def value(self, table, reloads, memory=None):
        """The advised seat's win chance. `memory` is the dealer's, in the middle of its turn."""
        living = table.living
        if len(living) <= 1:
            return Fraction(self.advised in living)
        if not table.tube.size and not reloads:
            total = sum(seat.charges for seat in table.seats)
            return Fraction(table.seats[self.advised].charges, total)
        if table.tube.size and table.seats[table.mover].cuffed:
            return self.value(table.skip_mover(), reloads)

        key = table, reloads, memory or Memory()
        value = self._values.get(key)
        if value is None:
            if self.max_states is not None and self.states >= self.max_states:
                raise TooManyStates
            value = self._values[key] = self._expand(*key)
        return value

    def move_value(self, table, reloads, move):
        return sum(
            chance * self.value(after, reloads)
            for chance, after in outcomes(self.rules, table, move)
        )

    def _expand(self, table, reloads, memory):
        if not table.tube.size:
            return sum(
                chance * self.value(self.arranged(after), reloads - 1)
                for chance, after in reload(self.rules, table, self.last_load - reloads)
            )
        if self.is_scripted(table.mover):
            return sum(
                chance * self.value(after, reloads, kept)
                for chance, after, kept in dealer_pass(self.rules, table, memory)
            )
        view = table._replace(tube=table.tube.view(table.mover))
        if view == table:
            best = max if table.mover == self.advised else min
            return best(self.move_value(table, reloads, move) for move in self.moves(table))
        tied = self._blind_choice(view, reloads)
        return sum(self.move_value(table, reloads, move) for move in tied) / len(tied)

    def arranged(self, table):
        """Only the scripted dealer cares in which order items arrived."""
        return table if self.scripted else table.with_sorted_hands()

    def _blind_choice(self, view, reloads):
        """The moves that look best, and equally good, to a mover who sees only `view`."""
        if (view, reloads) in self._choices:
            return self._choices[view, reloads]

        sign = 1 if view.mover == self.advised else -1
        options = {}
        for move in self.moves(view):
            gain = sign * self.move_value(view, reloads, move)
            if move.option not in options or gain > options[move.option][0] + TIE:
                options[move.option] = gain, move

        best, tied = None, []
        for gain, move in options.values():
            if best is None or gain > best + TIE:
                best, tied = gain, [move]
            elif gain >= best - TIE:
                tied.append(move)
        self._choices[view, reloads] = tied
        return tied
