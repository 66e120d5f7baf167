"""The shells, and who has seen which."""

from fractions import Fraction
from typing import NamedTuple

CERTAIN = Fraction(1)


class Shell(NamedTuple):
    """A shell whose type is settled."""

    live: bool
    watchers: frozenset[int]


class Tube(NamedTuple):
    """Counts and types are those before the flip. `None` is a shell not yet drawn."""

    live: int
    blank: int
    shells: tuple[Shell | None, ...]
    flipped: bool = False

    @classmethod
    def loaded(cls, live, blank):
        return cls(live, blank, (None,) * (live + blank))

    @property
    def size(self):
        return len(self.shells)

    @property
    def fires_live(self):
        """What the chamber, already drawn, acts as."""
        return self.shells[0].live != self.flipped

    def with_shell(self, offset, shell):
        shells = (*self.shells[:offset], shell, *self.shells[offset + 1 :])
        return Tube(self.live, self.blank, shells, self.flipped)

    def draw(self, offset, watchers=()):
        """Each (chance, tube) in which that shell is settled and the watchers have seen it."""
        watchers = frozenset(watchers)
        if shell := self.shells[offset]:
            yield CERTAIN, self.with_shell(offset, Shell(shell.live, shell.watchers | watchers))
            return
        undrawn = self.shells.count(None)
        lives = self.live - sum(shell.live for shell in self.shells if shell)
        for live, count in ((True, lives), (False, undrawn - lives)):
            if count:
                yield Fraction(count, undrawn), self.with_shell(offset, Shell(live, watchers))

    def without_chamber(self):
        live = self.shells[0].live
        return Tube(self.live - live, self.blank - (not live), self.shells[1:])

    def with_chamber_made(self, live):
        """Really change the drawn chamber's type: the counts follow and the flip drops."""
        chamber, rest = self.shells[0], self.without_chamber()
        shells = (Shell(live, chamber.watchers), *rest.shells)
        return Tube(rest.live + live, rest.blank + (not live), shells)

    def has_seen(self, seat, offset):
        shell = self.shells[offset]
        return shell is not None and seat in shell.watchers

    def view(self, seat):
        """The tube with every shell that the seat has not seen put back among the undrawn."""
        shells = tuple(shell if shell and seat in shell.watchers else None for shell in self.shells)
        return Tube(self.live, self.blank, shells, self.flipped)

    def unseen_counts(self, seat):
        """How many live and blank shells the seat has not seen."""
        seen = [shell.live for shell in self.view(seat).shells if shell]
        return self.live - seen.count(True), self.blank - seen.count(False)
