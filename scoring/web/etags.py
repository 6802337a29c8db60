"""What a poll compares. Every phone asks once a second, so these skip the ORM's query building."""

from django.db import connection

# A rename, a new QR or a new rate belongs to no session, but shows on every session's screens.
# So does what happens at the other tables of its gathering.
_SESSION_ETAG = """
    SELECT session.version, tab.version,
        (SELECT MAX(id) FROM scoring_change WHERE session_id IS NULL AND tab_id IS NULL),
        (SELECT SUM(version) FROM scoring_session
            WHERE gathering_id = session.gathering_id AND id != session.id),
        (SELECT version FROM scoring_tab
            WHERE id = (SELECT tab_id FROM scoring_gathering WHERE id = session.gathering_id)){more}
    FROM scoring_session session JOIN scoring_tab tab ON tab.id = session.tab_id
    WHERE session.{column} = %s
"""
# What is said of its debts also depends on its running tab, and on who has debts elsewhere.
_DEBTS_ELSEWHERE = """,
    (SELECT version FROM scoring_tab WHERE is_running AND currency = tab.currency),
    (SELECT COUNT(*) FROM scoring_balance here WHERE here.tab_id = tab.id AND (EXISTS (
        SELECT 1 FROM scoring_balance
        WHERE player_id = here.player_id AND tab_id != tab.id AND NOT (amount = 0)
    ) OR EXISTS (
        SELECT 1 FROM scoring_tab hosted JOIN scoring_balance ON tab_id = hosted.id
        WHERE hosted.host_id = here.player_id AND hosted.id != tab.id AND NOT (amount = 0)
    )))
"""


def session_etag(session_id: int) -> str:
    return _etag(_SESSION_ETAG.format(column="id", more=""), session_id)


def session_money_etag(session_id: int) -> str:
    return _etag(_SESSION_ETAG.format(column="id", more=_DEBTS_ELSEWHERE), session_id)


def session_etag_by_uid(uid: str) -> str:
    return _etag(_SESSION_ETAG.format(column="uid", more=""), uid)


def watch_etag(token: str) -> str:
    return _etag(_SESSION_ETAG.format(column="watch_token", more=_DEBTS_ELSEWHERE), token)


def ledger_etag(**_url_arguments: object) -> str:
    """For pages that span sessions.

    PostgreSQL can commit changes out of order, so the newest few are counted as well.
    """
    return _etag(
        "SELECT MAX(id), COUNT(*) FROM scoring_change"
        " WHERE id > (SELECT MAX(id) - 100 FROM scoring_change)"
    )


def _etag(sql: str, *values: int | str) -> str:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return ".".join(map(str, cursor.fetchone() or ["gone"]))
