"""Finding players."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from django.db import transaction
from django.db.models import F, OuterRef, Subquery

from scoring.base.messages import _
from scoring.base.names import name_key, read_name
from scoring.base.refusals import Refusal
from scoring.models import Balance, Change, Player

from .locks import lock_players

#: Shorter names are alike only by an accent or a space: Mei and Wei are two people.
_SHORTEST_WITH_A_TYPO = 3
_LENGTHS_WITH_TWO_TYPOS = range(9, 25)


def recent_players() -> list[Player]:
    """Those who can be seated, whoever played last first."""
    nights = Balance.objects.filter(player=OuterRef("pk"), tab__is_running=False)
    played = nights.order_by("-pk").values("tab")[:1]
    players = Player.current().filter(archived=False).annotate(last_played=Subquery(played))
    return list(players.order_by(F("last_played").desc(nulls_last=True), "sort_key"))


def last_change_of_names() -> int | None:
    kinds = (Change.Kind.RENAME, Change.Kind.MERGE)
    changes = Change.objects.filter(session=None, tab=None, kind__in=kinds)
    return changes.order_by("pk").values_list("pk", flat=True).last()


def lookalikes(name: str, players: Iterable[Player]) -> list[Player]:
    """Other players whose name is a typo, an accent or a space away from this one."""
    key = name_key(name)
    forms = _typo_forms(key)
    return [one for one in players if one.key != key and forms & _typo_forms(one.key)]


def lookalikes_among(players: Sequence[Player], most: int) -> dict[Player, list[Player]]:
    """Up to `most` for each player, without comparing every pair."""
    forms = {player: _typo_forms(player.key) for player in players}
    counts = Counter(chain.from_iterable(forms.values()))
    shared = {player: sorted(one for one in forms[player] if counts[one] > 1) for player in players}
    sharing = defaultdict(list)
    for player in players:
        for form in shared[player]:
            sharing[form].append(player)

    def first_few(player: Player) -> list[Player]:
        near = (other for form in shared[player] for other in sharing[form][: most + 1])
        return [other for other in dict.fromkeys(near) if other != player][:most]

    return {player: first_few(player) for player in players}


def _typo_forms(key: str) -> set[str]:
    """The name, and what is left of it without a letter. Names a typo apart share one of these."""
    bare = _bare(key)
    forms = {bare}
    for _typo in range(2 if len(bare) in _LENGTHS_WITH_TWO_TYPOS else 1):
        forms |= {
            form[:place] + form[place + 1 :]
            for form in forms
            for place, letter in enumerate(form)
            # "Dara 1" and "Dara 2" were told apart on purpose.
            if len(form) > _SHORTEST_WITH_A_TYPO and not letter.isdigit()
        }
    return forms


def _bare(key: str) -> str:
    """Without spaces, punctuation or Latin accents. Khmer vowel signs are letters, and stay."""
    letters = unicodedata.normalize("NFKD", key)
    kept = (char for char in letters if unicodedata.category(char)[0] not in "PZ")
    return "".join(char for char in kept if not "\u0300" <= char <= "\u036f") or key


_MERGED = _("That player was merged into another.")


@transaction.atomic(savepoint=False)
def players_named(names: Iterable[str]) -> list[Player]:
    """The player for each name, created if new. The first spelling stays."""
    lock_players()
    return [
        Player.current().get_or_create(key=name_key(name), defaults={"name": name})[0]
        for name in map(read_name, names)
    ]


def lock_player(player_id: int) -> Player:
    lock_players()
    player = Player.current().filter(pk=player_id).first()
    if player is None:
        raise Refusal(_MERGED)
    return player


def merged_players(player_ids: Iterable[int]) -> dict[int, int]:
    """For each of these that was merged away, the id of the player whom they are now."""
    merged = Player.objects.filter(pk__in=list(player_ids)).exclude(merged_into=None)
    kept = {player.pk: player.merged_into_id for player in merged if player.merged_into_id}
    merged_again = merged_players(kept.values()) if kept else {}
    return {spare: merged_again.get(into, into) for spare, into in kept.items()}


def check_not_merged(players: Iterable[Player]) -> None:
    """For players who were read before the caller locked a tab."""
    if Player.objects.filter(pk__in=[one.pk for one in players]).exclude(merged_into=None).exists():
        raise Refusal(_MERGED)
