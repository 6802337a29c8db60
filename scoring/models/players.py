import secrets
from collections.abc import Mapping
from typing import Any

from django.db import models
from django.db.models import Q

from scoring.base import limits
from scoring.base.names import alphabetical, name_key


class SortKeyField(models.TextField):  # type: ignore[type-arg]
    """Follows its row's name, also when rows are inserted in bulk."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        setattr(model_instance, self.attname, key := alphabetical(model_instance.name))
        return key


def new_player_uid() -> str:
    return secrets.token_hex(8)


class Player(models.Model):
    #: How devices know them. Whoever first names a player makes it up.
    uid = models.CharField(max_length=64, default=new_player_uid)
    name = models.CharField(max_length=limits.NAME_LENGTH)
    #: The name without case or zero-width characters. Case folding can triple its length.
    key = models.CharField(max_length=3 * limits.NAME_LENGTH)
    #: Derived, since SQLite would put Émile after Zara.
    sort_key = SortKeyField(default="")
    archived = models.BooleanField(default=False)
    #: Set on the spare player of a merge, whose name is then free again. A device's uid for
    #: someone whom the ledger had already is kept as such a spare player too.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="player_name_is_unique", fields=["key"], condition=Q(merged_into=None)
            ),
            models.UniqueConstraint(name="player_uid_is_unique", fields=["uid"]),
            models.CheckConstraint(name="player_has_a_name", condition=~Q(key="")),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.name)
        super().save(*args, **kwargs)

    @classmethod
    def current(cls) -> models.QuerySet["Player"]:
        """Everyone but the spare players of merges, by name."""
        return cls.objects.filter(merged_into=None).order_by("sort_key", "key")


#: By id.
Players = Mapping[int, Player]
