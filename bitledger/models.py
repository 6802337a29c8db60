"""Who may use this ledger, and which other circles there are. Secrets are stored as digests."""

from django.db import models
from django.utils import timezone

from scoring.base import limits
from scoring.models import Player


class Device(models.Model):
    """A paired browser, or one that has asked to be a player's."""

    class Status(models.TextChoices):
        ADMITTED = "admitted"
        WAITING = "waiting"
        TURNED_DOWN = "turned_down"

    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=80)
    #: A borrowed device: its time is not extended by use, and it cannot pair or revoke others.
    tonight_only = models.BooleanField(default=False)
    last_used = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    keeps_score = models.BooleanField(default=True)
    #: Whose it is. A merge leaves this alone, so that a scorekeeper has to let it in again.
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    status = models.CharField(max_length=16, choices=Status, default=Status.ADMITTED)

    def __str__(self) -> str:
        return self.name

    @property
    def number(self) -> str:
        """Shown on it and to the scorekeeper, to tell two requests apart."""
        return f"{int(self.digest[:8], 16) % 10_000:04}"


class PairingCode(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    tonight_only = models.BooleanField(default=False)
    expires_at = models.DateTimeField()
    #: With one, it makes a browser that player's phone, and no scorekeeper.
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Pairing code {self.pk}"


class WrongGuess(models.Model):
    """Counted in the database, so that the limit holds across restarts and server processes."""

    address = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Wrong guess from {self.address}"


class Listener(models.Model):
    """Where `serve` last listened, so that `bitledger pair` can print a link that works."""

    host = models.CharField(max_length=64, default="0.0.0.0")
    port = models.PositiveIntegerField(default=8000)

    def __str__(self) -> str:
        return f"{self.host} port {self.port}"


class Profile(models.Model):
    """What this circle is called, and how it is looked after. There is at most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    name = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    spare_key_digest = models.CharField(max_length=64, blank=True)
    #: Blank once the key is kept. `access/spare_keys.py` says what it is for.
    spare_key_salt = models.CharField(max_length=32, blank=True)
    is_on_home_screen = models.BooleanField(default=False)
    backed_up_at = models.DateTimeField(null=True)
    #: In the link that invites the players. It lets nobody in, so it is kept as it is.
    invite_token = models.CharField(max_length=32, blank=True)

    def __str__(self) -> str:
        return self.name or "Bitledger"

    @classmethod
    def load(cls) -> "Profile":
        return cls.objects.first() or cls()

    @classmethod
    def change(cls, **fields: object) -> None:
        cls.objects.update_or_create(pk=1, defaults=fields)

    @property
    def is_spare_key_kept(self) -> bool:
        return bool(self.spare_key_digest) and not self.spare_key_salt


class CircleQuerySet(models.QuerySet["Circle"]):
    def open(self) -> "CircleQuerySet":
        return self.filter(is_ready=True, deleted_at=None)


class Circle(models.Model):
    """A ledger beside the host's own. This and `Invitation` are in the list's own database."""

    slug = models.CharField(primary_key=True, max_length=8)
    started_at = models.DateTimeField()
    #: Digests, kept for a day: of the request that started it, and of a stranger's network address.
    started_by = models.CharField(max_length=64, blank=True)
    started_from = models.CharField(max_length=64, blank=True)
    #: False while its ledger is being created or erased.
    is_ready = models.BooleanField(default=False)
    never_lapses = models.BooleanField(default=False)
    deleted_at = models.DateTimeField(null=True)

    objects = CircleQuerySet.as_manager()

    def __str__(self) -> str:
        return self.slug


class Invitation(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    #: The one that it was used for.
    circle = models.OneToOneField(Circle, models.SET_NULL, null=True)

    def __str__(self) -> str:
        return f"Invitation {self.pk}"
