"""Which of the ledger's payments each device's marks stand for, as the change log has it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from scoring.models import Change, Entry

from .commands import Command

Kind = Change.Kind
#: Amounts of the ledger's payments, by entry id.
Shares = dict[int, int]
_KINDS = (Kind.ENTRY, Kind.VOID_ENTRY, Kind.RESTORE_ENTRY, Kind.COUNTED_ONCE, Kind.MERGED_TAP)


@dataclass
class _Mark:
    tab_id: int
    #: The entry that it made, if the ledger lacked any of it.
    made: int | None
    shares: Shares


class Marks:
    """A session's, and those of the sessions that share its gathering or its running tab.

    A change's details can have `same_as`, a mark's shares; `takes_back`, the key of a mark; and
    `in_place_of`, the entry of which only this part is left.
    """

    def __init__(self, tab_id: int, onward_ids: Sequence[int] = ()) -> None:
        self._tab_id = tab_id
        #: By key. One that was taken back is left out.
        self._standing: dict[str, _Mark] = {}
        #: The entries whose own mark was taken back. Only others' shares keep them.
        self.withdrawn: set[int] = set()
        place = Q(tab=tab_id)
        if onward_ids:
            netted = Entry.objects.filter(onto__in=onward_ids).values("tab")
            place |= Q(tab__in=netted, details__has_any_keys=["same_as", "takes_back"])
        log = Change.objects.filter(place, kind__in=_KINDS).order_by("pk")
        for key, kind, tab, details in log.values_list("key", "kind", "tab", "details"):
            made = details.get("entry") if kind == Kind.ENTRY else None
            if "takes_back" in details:
                self.take_back(details["takes_back"])
            elif kind == Kind.RESTORE_ENTRY:
                self.withdrawn.discard(details["entry"])
            elif made and "in_place_of" in details:
                self._move_shares(details["in_place_of"], made)
            elif made or "same_as" in details:
                self._standing[key] = _Mark(tab, made, dict(details.get("same_as", ())))

    def take_back(self, key: str) -> list[int]:
        """Gives the entries that the mark stood for. It stores nothing."""
        if not (mark := self._standing.pop(key, None)):
            return []
        made = [mark.made] if mark.made else []
        self.withdrawn.update(made)
        return [*made, *mark.shares]

    def free_for(self, command: Command, amounts: Shares) -> Shares:
        """What is left of these for its device. Money stands for one mark, and on one session."""
        left = Counter(amounts)
        for key, mark in self._standing.items():
            is_own = key.startswith(command.device_mark)
            if is_own and mark.made:
                del left[mark.made]
            if is_own or mark.tab_id != self._tab_id:
                left.subtract(mark.shares)
        return +left

    def relied_on(self, entry_id: int) -> int:
        """The most of it that any one device's marks stand for."""
        by_device: Counter[str] = Counter()
        for key, mark in self._standing.items():
            # As in `Command.device_mark`.
            by_device[key[:8]] += mark.shares.get(entry_id, 0)
        return max(by_device.values(), default=0)

    def _move_shares(self, old: int, new: int) -> None:
        self.withdrawn.add(new)
        for mark in self._standing.values():
            if old in mark.shares:
                mark.shares[new] = mark.shares.pop(old)
