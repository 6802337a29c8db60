"""Players' questions about rounds, and whether each round has changed since."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from django.db.models import QuerySet
from django.utils import timezone

from scoring.base.points import PARTS_OF_A_POINT, Points, exact
from scoring.core.rounds import read_round
from scoring.games.registry import game_of
from scoring.models import Enquiry, Player, Round, Score

#: After this long, a question is on nobody's screen. The change log keeps it.
SHOWN_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Outcome:
    """Of a round as it stands. It names nobody, so that a merge does not change it."""

    digest: str
    points: Points = 0
    money: int = 0


@dataclass(frozen=True)
class Asked:
    enquiry: Enquiry
    #: None once Undo has taken it back.
    round: Round | None
    now: Outcome

    @property
    def number(self) -> int:
        return self.round.number if self.round else self.enquiry.number

    @property
    def has_changed(self) -> bool:
        return self.now.digest != self.enquiry.digest

    @property
    def is_waiting(self) -> bool:
        return not (self.enquiry.answer or self.has_changed)

    @property
    def points_then(self) -> Points:
        return exact(self.enquiry.hundredths / PARTS_OF_A_POINT)

    @property
    def facts(self) -> list[str]:
        """In words. None for a round that no longer counts."""
        session = self.enquiry.session
        if not self.round or self.round.voided or session.voided:
            return []
        record = read_round(session, self.round.number)
        players = Player.objects.filter(pk__in=record.player_ids)
        names = dict(players.values_list("pk", "name"))
        return game_of(record.terms).facts_in_words(record, names, session.currency)


def outcome_of(round: Round | None, player_id: int, scores: list[Score]) -> Outcome:
    if round is None or round.session.voided:
        return Outcome("gone")
    by_player = {one.player_id: (one.points, one.money, one.won) for one in scores}
    points, money, _won = own = by_player.get(player_id, (0, 0, False))
    shown = [round.terms_id, round.voided, own, *map(by_player.get, round.seats)]
    return Outcome(sha256(repr(shown).encode()).hexdigest()[:16], points, money)


def recent_enquiries(player: Player | None = None) -> list[Asked]:
    """Newest first."""
    recent = Enquiry.objects.filter(created_at__gt=timezone.now() - SHOWN_FOR)
    return as_they_stand(recent.filter(player=player) if player else recent)


def waiting_enquiries() -> list[Asked]:
    return [one for one in recent_enquiries() if one.is_waiting]


def as_they_stand(which: QuerySet[Enquiry]) -> list[Asked]:
    enquiries = list(which.select_related("player", "session__tab").order_by("-pk"))
    rounds = Round.objects.select_related("session").in_bulk([one.round_key for one in enquiries])
    scores = defaultdict(list)
    for score in Score.objects.filter(round__in=rounds):
        scores[score.round_id].append(score)
    asked = []
    for one in enquiries:
        round = rounds.get(one.round_key)
        round = round if round and round.session_id == one.session_id else None
        asked.append(Asked(one, round, outcome_of(round, one.player_id, scores[one.round_key])))
    return asked
