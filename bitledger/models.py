"""Who may use this ledger. Secrets are stored only as digests."""

from django.db import models
from django.utils import timezone


class Device(models.Model):
    """A paired browser."""

    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=80)
    #: A borrowed device: its time is not extended by use, and it cannot pair or revoke others.
    tonight_only = models.BooleanField(default=False)
    last_used = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class PairingCode(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    tonight_only = models.BooleanField(default=False)
    expires_at = models.DateTimeField()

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
