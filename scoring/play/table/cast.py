"""Who the players in a session's commands are."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from django.db.models import Q

from scoring.base.messages import _
from scoring.base.names import name_key, read_name
from scoring.base.refusals import Refusal
from scoring.core.former_names import former_names
from scoring.core.locks import lock_players
from scoring.core.players import players_named
from scoring.core.writes import Write, log_change
from scoring.models import Change, Player, Session
from scoring.models.players import new_player_uid
from scoring.money.services.entries import lock_onward_tabs
from scoring.play.services.seating import bring_back

from .commands import Command
from .shown import Who


@dataclass(frozen=True)
class Mention:
    """A player as one command has them."""

    uid: str
    name: str
    #: Only from a released page, which has no uids: its ids for the names at the table.
    ids: tuple[tuple[str, int], ...] | None = None

    @classmethod
    def of(cls, command: Command, handle: str) -> "Mention":
        for uid, name in command.table.names:
            if uid == handle:
                return cls(uid, name)
        # On one device a name is one person, so it can stand for a uid that the device made up.
        uid = sha256(f"{command.device_mark} {name_key(handle)}".encode()).hexdigest()[:16]
        return cls(uid, handle, tuple(command.table.ids))


@dataclass(frozen=True)
class Chair:
    """Two who sat together on a device are one player in the ledger."""

    doubtful: Mention
    other: Mention
    player: Player
    command: Command


class Cast:
    """Looking stores nothing: a newcomer has a negative id until `bring_in`."""

    def __init__(self, commands: Sequence[Command], session: Session | None) -> None:
        self._commands, self._session = commands, session
        #: Whether someone has been put in another's chair, which the ledger's seats do not show.
        self.is_recast = False
        self._read_players()

    def who(self, command: Command) -> Who:
        return lambda handle: self._player(Mention.of(command, handle))

    def doubtful_chairs(self) -> list[Chair]:
        chairs: dict[str, Chair] = {}
        for command in self._commands:
            for group in (command.table.seats, command.handles):
                seated: dict[int, Mention] = {}
                for mention in (Mention.of(command, handle) for handle in group):
                    with suppress(Refusal):  # Its command is refused, and says why.
                        player = self._player(mention)
                        if (first := seated.setdefault(player.pk, mention)).uid != mention.uid:
                            other, doubtful = self._surest_first(first, mention, player)
                            chairs.setdefault(doubtful.uid, Chair(doubtful, other, player, command))
        return list(chairs.values())

    def put_in_chair(self, chair: Chair, name: str, device: str) -> None:
        """For the whole session, also in the commands that are still to come."""
        [player] = players_named([name])
        who = self.who(chair.command)
        if player in map(who, [*chair.command.table.seats, *chair.command.handles]):
            raise Refusal(_("%(player)s cannot take two seats.", player=player))
        details = {"night": chair.command.night, "uid": chair.doubtful.uid, "player": player.pk}
        words = {"was": chair.doubtful.name, "now": player.name}
        log_change(Write(device=device), Change.Kind.CHAIR, details=details | words)

    def bring_in(
        self, player_ids: Collection[int], already_there: Collection[int] = ()
    ) -> dict[int, int]:
        """Stores what is new of these players. Gives each newcomer's real id."""
        unknown = [one for one in self._by_name_alone if self._resolved[one].pk in player_ids]
        arrivals = {*player_ids} - {*already_there}
        archived = [one for pk, one in self.players.items() if pk in arrivals and one.archived]
        if not (archived or any(self._is_worth_storing(one) for one in unknown)):
            return {}
        if self._session:
            lock_onward_tabs(self._session.tab)
        lock_players()
        real = {
            self._resolved[one].pk: self._store(one)
            for one in sorted(unknown, key=lambda one: -self._resolved[one].pk)
        }
        bring_back(archived)
        return {pk: player.pk for pk, player in real.items()}

    def admit(self, command: Command) -> None:
        """Brings in those whom it names. If that is rolled back, the cast is of no further use."""
        if self.bring_in([player.pk for player in map(self.who(command), command.handles)]):
            self._read_players()

    def _read_players(self) -> None:
        #: Everyone who has been looked up, by id.
        self.players: dict[int, Player] = {}
        self._resolved: dict[Mention, Player] = {}
        #: The mentions that were matched by name, as the ledger lacks their uid.
        self._by_name_alone: set[Mention] = set()
        mentions = {
            Mention.of(command, handle)
            for command in self._commands
            for handle in {*command.handles, *command.table.handles}
        }
        uids = {one.uid for one in mentions} | {one.name for one in mentions if one.ids is not None}
        ids = {pk for one in mentions for _name, pk in one.ids or ()}
        keys = {name_key(one.name) for one in mentions}
        rows = Player.objects.filter(Q(uid__in=uids) | Q(pk__in=ids) | Q(key__in=keys))
        self._by_uid = {player.uid: player for player in rows}
        self._by_id = {player.pk: player for player in rows}
        self._by_key = {player.key: player for player in rows if not player.merged_into_id}

    def _player(self, mention: Mention) -> Player:
        if mention not in self._resolved:
            player = self._resolved[mention] = self._find(mention)
            self.players[player.pk] = player
        return self._resolved[mention]

    def _find(self, mention: Mention) -> Player:
        known = self._by_uid.get(mention.uid) if mention.ids is None else self._released(mention)
        if known and not known.merged_into_id:
            return known
        if mention.uid in self._chairs:
            self.is_recast = True
            known = Player.objects.filter(pk=self._chairs[mention.uid]).first()
        if known:
            return _unmerged(known)
        name = read_name(mention.name)
        newcomer = Player(pk=-1 - len(self._by_key), name=name, key=name_key(name))
        self._by_name_alone.add(mention)
        return self._by_key.setdefault(newcomer.key, newcomer)

    def _released(self, mention: Mention) -> Player | None:
        """By the id that the page had, or else as the newcomer whom that device brought."""
        key, ids = name_key(mention.name), dict(mention.ids or ())
        player = self._by_id.get(ids.get(mention.name, 0))
        # After a restore an id can be someone else's, so the log has to bear it out.
        if player and (player.key == key or _unmerged(player) in self._former_names.get(key, ())):
            return player
        # A released page that shares its storage with a newer one finds uids in place of names.
        if player := self._by_uid.get(mention.name):
            return player
        roster = self._session.roster if self._session else []
        brought = [self._by_uid.get(mention.uid)]
        if not (brought[0] or (key in self._by_key and self._by_key[key].pk in roster)):
            brought = [one for one in self._former_names.get(key, ()) if one.pk in roster]
        # Whomever the page knows by another name is someone else.
        return next((one for one in brought if one and one.pk not in ids.values()), None)

    @cached_property
    def _former_names(self) -> dict[str, list[Player]]:
        return former_names()

    @cached_property
    def _chairs(self) -> dict[str, int]:
        logged = Change.objects.filter(session=None, tab=None, kind=Change.Kind.CHAIR)
        uid = self._commands[0].night
        rows = logged.order_by("pk").values_list("details", flat=True)
        return {one["uid"]: one["player"] for one in rows if one.get("night") == uid}

    def _surest_first(self, one: Mention, other: Mention, player: Player) -> Iterable[Mention]:
        def doubt(mention: Mention) -> tuple[bool, bool]:
            own_id = dict(mention.ids or ()).get(mention.name)
            is_known = mention.uid == player.uid or own_id == player.pk
            return not is_known, mention.uid in self._chairs or name_key(mention.name) != player.key

        return sorted((one, other), key=doubt)

    def _is_worth_storing(self, mention: Mention) -> bool:
        return self._resolved[mention].pk < 0 or mention.ids is None

    def _store(self, mention: Mention) -> Player:
        """A uid for someone whom the ledger has already is kept, to lead to them after a rename."""
        named = self._resolved[mention]
        is_free = not Player.objects.filter(uid=mention.uid).exists()
        new = {"name": named.name, "uid": mention.uid if is_free else new_player_uid()}
        player, is_new = Player.current().get_or_create(key=named.key, defaults=new)
        if is_free and not is_new and mention.ids is None:
            Player.objects.create(**new, merged_into=player, archived=True)
        return player


def _unmerged(player: Player) -> Player:
    while player.merged_into:
        player = player.merged_into
    return player
