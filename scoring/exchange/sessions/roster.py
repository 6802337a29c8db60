"""The names in a session file."""

from scoring.base.messages import _
from scoring.base.names import name_key, read_name
from scoring.base.refusals import Refusal
from scoring.parsing import json_fields


def read_names(value: object) -> tuple[str, ...]:
    return tuple(read_name(json_fields.text(name)) for name in json_fields.items(value))


class Roster:
    """Finds a player however their name is spelt later on, and gives the first spelling."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self._by_key: dict[str, str] = {}
        for name in names:
            if first := self._by_key.get(name_key(name)):
                raise Refusal(
                    _(
                        "“%(one)s” and “%(other)s” are the same player, listed twice.",
                        one=first,
                        other=name,
                    )
                )
            self._by_key[name_key(name)] = name
        self._ids = {name: pk for pk, name in enumerate(names, 1)}

    def find(self, value: object) -> str:
        written = json_fields.text(value)
        if written in self._ids:
            return written
        name = read_name(written)
        if name_key(name) not in self._by_key:
            raise Refusal(_("%(player)s is not among the players, so not seated.", player=name))
        return self._by_key[name_key(name)]

    def find_id(self, value: object) -> int:
        return self._ids[self.find(value)]

    def find_each(self, value: object) -> tuple[str, ...]:
        return tuple(map(self.find, json_fields.items(value)))
