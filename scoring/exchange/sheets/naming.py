"""Who the names in a sheet are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from scoring.base.names import name_key
from scoring.core.former_names import former_names, players_by_any_id
from scoring.core.players import lookalikes_among
from scoring.models import Player, SheetImport

#: How many are compared and asked about, well within the fields that Django takes in one request.
MOST_NAMES = 200
_MOST_ALIKE = 3


@dataclass(frozen=True)
class Match:
    """A name as the sheet writes it, and as the ledger will."""

    written: str
    name: str
    is_new: bool


class Naming:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        """`chosen` is `Options.names`."""
        self.chosen = chosen
        self.by_id = players_by_any_id()
        self.current = {player.key: player for player in self.by_id.values()}
        #: An earlier import knows best: its Dara may be "Dara K" now, and another player "Dara".
        self._known = {key: players[0] for key, players in former_names().items()} | self.current
        for earlier in SheetImport.objects.filter(taken_back_at=None).order_by("pk"):
            self._known |= {key: self.by_id[pk] for key, pk in earlier.players.items()}
        self._new: dict[str, str] = {}
        #: Every name that was asked about, by how the sheet writes it.
        self.matches: dict[str, Match] = {}

    def match(self, written: str) -> Match:
        if written not in self.matches:
            key = name_key(written)
            name = self.chosen.get(key) or (
                self._known[key].name if key in self._known else written
            )
            if player := self.current.get(name_key(name)):
                self.matches[written] = Match(written, player.name, is_new=False)
            else:
                first_spelling = self._new.setdefault(name_key(name), name)
                self.matches[written] = Match(written, first_spelling, is_new=True)
        return self.matches[written]

    def alike(self, matches: Iterable[Match]) -> dict[str, list[str]]:
        """By each new name: the known players, and the other new names, that look like it."""
        names = list(dict.fromkeys(match.name for match in matches if match.is_new))[:MOST_NAMES]
        # Players are told apart by id, so these need one that no stored player has.
        new = [
            Player(pk=-place, name=name, key=name_key(name)) for place, name in enumerate(names, 1)
        ]
        found = lookalikes_among([*self.current.values(), *new], _MOST_ALIKE) if new else {}
        return {player.name: [other.name for other in found[player]] for player in new}
