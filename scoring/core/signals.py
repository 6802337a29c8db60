"""What the app tells the site, which it cannot import."""

from django.dispatch import Signal

backup_downloaded = Signal()
#: With `done`, the steps made in this part of it. A receiver may raise a `Refusal` to stop it.
restore_progressed = Signal()
