from django.db import models
from django.utils import timezone

from .money import Tab
from .play import Session


class Change(models.Model):
    """One write, as the change log keeps it."""

    class Kind(models.TextChoices):
        # Play and corrections, which carry `before` and `after` and can be undone.
        WIN = "win"
        SELF_DRAWN = "self_drawn"
        RAN_OUT = "ran_out"
        PENALTY = "penalty"
        LEFT = "left"
        SCORES = "scores"
        MOVES = "moves"
        AMEND = "amend"
        SEATS = "seats"
        TERMS = "terms"
        END = "end"
        PLAY_ON = "play_on"
        CORRECT_ROUND = "correct_round"
        ADD_ROUND = "add_round"
        CORRECT_SESSION = "correct_session"
        CORRECT_TERMS = "correct_terms"
        REPLACE_PLAYER = "replace_player"
        MERGE_ROUNDS = "merge_rounds"
        # Everything else.
        START = "start"
        IMPORT = "import"
        SHEET_IMPORT = "sheet_import"
        TAKE_BACK = "take_back"
        UNDO = "undo"
        REDO = "redo"
        COUNTED_ONCE = "counted_once"
        DISCARDED = "discarded"
        MERGED_TAP = "merged_tap"
        CHAIR = "chair"
        WATCH_LINK = "watch_link"
        ENTRY = "entry"
        VOID_ENTRY = "void_entry"
        RESTORE_ENTRY = "restore_entry"
        CASH_STEP = "cash_step"
        MONEY_LINK = "money_link"
        CARRY_ALL = "carry_all"
        ADD_PLAYER = "add_player"
        RENAME = "rename"
        COLOUR = "colour"
        ARCHIVE = "archive"
        MERGE = "merge"
        PAYMENT_QR = "payment_qr"
        RATE = "rate"
        TIME_ZONE = "time_zone"
        MERGE_GAMES = "merge_games"
        GATHER = "gather"
        NAME_GATHERING = "name_gathering"
        HOST = "host"
        PRESENCE = "presence"
        PHONE = "phone"
        CLAIM = "claim"
        ENQUIRY = "enquiry"

    #: After these, the session's newest declaration is the last action.
    ABOUT_LAST_WIN = (Kind.WIN, Kind.SELF_DRAWN)
    #: Play going on, as opposed to being changed afterwards.
    IN_ROUND = (Kind.WIN, Kind.RAN_OUT, Kind.PENALTY, Kind.LEFT, Kind.SCORES, Kind.MOVES)

    #: The write's one-time key. A retry meets this constraint, and gets the first result.
    key = models.CharField(max_length=64, unique=True)
    kind = models.CharField(max_length=16, choices=Kind)
    at = models.DateTimeField(default=timezone.now)
    device = models.CharField(max_length=80, blank=True)
    session = models.ForeignKey(Session, models.PROTECT, null=True, related_name="changes")
    tab = models.ForeignKey(Tab, models.PROTECT, null=True, related_name="changes")
    #: What the log's sentence needs, with names as they were at the time.
    details = models.JSONField(default=dict)
    #: The part of the session that it replaced, and what it put there: see `records.SessionPart`.
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    #: The next one down on the undo stack or, for an undo, on the redo stack.
    previous = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    #: What an undo took back, or a redo did again.
    target = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        indexes = [
            # Without the two empty columns, SQLite would choose another index and read the log.
            models.Index(
                name="change_ledger_wide",
                fields=["session", "tab", "id"],
                condition=models.Q(session=None, tab=None),
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"
