"""The rest of a session's gathering, for its snapshot."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from scoring.formatting.entry_words import tab_title
from scoring.models import Session, Standing
from scoring.money.selectors.presence import seats_at, tables_on


class OtherTables:
    def __init__(self, session: Session) -> None:
        self._gathering = session.gathering
        tables = tables_on(session.settling_tab) if self._gathering else []
        self._tables = [table for table in tables if table != session]

    @property
    def player_ids(self) -> list[int]:
        return [player_id for table in self._tables for player_id in table.roster]

    def for_device(self, handles: Mapping[int, str]) -> dict[str, Any] | None:
        if not self._gathering:
            return None
        seats, totals = seats_at(self._tables), defaultdict(list)
        standings = Standing.objects.filter(session__in=self._tables, player__in=self.player_ids)
        for one in standings.order_by("pk").values("session", "player", "game", "points", "money"):
            totals[one["session"]].append({**one, "player": handles[one["player"]]})
        return {
            "uid": self._gathering.uid,
            "name": tab_title(self._gathering.tab),
            "tables": [
                {
                    "uid": table.uid,
                    "name": tab_title(table.tab),
                    "roster": [handles[player_id] for player_id in table.roster],
                    "seats": [
                        handles[player_id]
                        for player_id in seats.get(table, ())
                        if player_id in handles
                    ],
                    "totals": totals[table.pk],
                }
                for table in self._tables
            ],
        }
