from django.apps import AppConfig
from django.db.models.signals import pre_migrate

from .database.upgrades import before_migration


class SiteConfig(AppConfig):
    name = "bitledger"

    def ready(self) -> None:
        pre_migrate.connect(before_migration, sender=self)
