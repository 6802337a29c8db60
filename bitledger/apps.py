from django.apps import AppConfig
from django.db.models.signals import post_migrate, post_save, pre_migrate

from scoring.core.signals import backup_downloaded, restore_progressed

from .database.upgrades import after_migration, before_migration


class SiteConfig(AppConfig):
    name = "bitledger"

    def ready(self) -> None:
        from .circles import profile, size_limit

        post_save.connect(size_limit.check_change, sender="scoring.Change")
        restore_progressed.connect(size_limit.check_restore)
        backup_downloaded.connect(profile.note_backup)
        pre_migrate.connect(before_migration, sender=self)
        post_migrate.connect(after_migration, sender=self)
