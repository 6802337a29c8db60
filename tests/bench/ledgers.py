"""Ledgers to measure. 1,000 rounds are played through the services; more are copies of those."""

from datetime import UTC, datetime, timedelta
from random import Random

from django.db import connection, models, transaction
from django.db.models import F, Max
from django.urls import reverse

from bitledger.circles.addresses import HOST
from bitledger.circles.entering import entered
from bitledger.models import Circle
from scoring.core import ledger
from scoring.core.players import players_named
from scoring.core.writes import Write
from scoring.models import (
    Balance,
    Change,
    Declaration,
    Entry,
    Movement,
    Plan,
    PlanLine,
    Player,
    Round,
    Score,
    Session,
    Standing,
    Tab,
)
from scoring.models.records import RoundRecord, WinRecord
from scoring.money.services import adjustments, entries, payments
from scoring.play.services import sessions, steps
from tests import factories

from .baseline import Row

REGULARS = ("Dara", "Sophea", "Mei", "Vuthy", "សុខា", "小明")
GUESTS = ("Bopha", "Rithy", "Lina", "Chan", "វណ្ណា", "阿华", "Kosal", "Nary", "Wei", "Sam", "Piseth")
SYLLABLES = ("so", "phea", "da", "ra", "vu", "thy", "mei", "li", "na", "chan", "bo", "ko", "sal")
STAKES = (("KHR", 500), ("KHR", 1000), ("USD", 25))
FIRST_NIGHT = datetime(2018, 1, 1, 12, tzinfo=UTC)
NIGHTS, ROUNDS_A_NIGHT = 25, 40
OWED_NIGHTS, CARRIED_NIGHTS = (11, 24), (2, 6, 10, 15, 19, 22)
COPIED = (
    Tab,
    Session,
    Round,
    Declaration,
    Score,
    Standing,
    Balance,
    Plan,
    PlanLine,
    Entry,
    Movement,
    Change,
)


def play_nights():
    with connection.schema_editor() as editor:
        editor.create_model(Row)
    chance = Random(1)
    with transaction.atomic():
        ledger.adopt_time_zone(time_zone="Asia/Phnom_Penh")
        for currency, _ in STAKES:
            entries.running_tab(currency)
        for night in range(NIGHTS):
            # The first regular never misses a night, and so has the longest page.
            names = [REGULARS[0], *chance.sample(REGULARS[1:], chance.choice((1, 2, 2, 3)))]
            currency, stake = STAKES[night % len(STAKES)]
            guest = GUESTS[night % len(GUESTS)]
            session = factories.start([*names, guest], currency=currency, stake=stake)
            _play(chance, session, ROUNDS_A_NIGHT)
            _settle_up(factories.end(session), night)


def multiply(times):
    """Repeat the nights, with every row that they left, until there are `times` as many."""
    spans = {model: model.objects.aggregate(last=Max("pk"))["last"] for model in COPIED}
    running = Tab.objects.filter(is_running=True).count()
    # While a reference dangles, SQLite searches the whole log for each change that is added.
    with connection.constraint_checks_disabled(), transaction.atomic():
        cursor = connection.cursor()
        for copy in range(1, times):
            for model in COPIED:
                cursor.execute(_copy_statement(model, copy, spans, running))
    Balance.objects.filter(tab__is_running=True).update(amount=F("amount") * times)


@transaction.atomic
def screens():
    """The address of each screen, with a table that is half-way through its night."""
    last_night = Session.objects.latest("pk")
    [tonight] = open_tables(1)
    return tonight | {
        "settle-up": reverse("settle", args=[last_night.pk]),
        "balances": reverse("balances"),
        "history list": reverse("history"),
        "leaderboard": reverse("leaderboard"),
        "player page": reverse("player", args=[factories.player(REGULARS[0]).pk]),
    }


@transaction.atomic
def open_tables(count, round=25):
    """Tables of four at the start of this round."""
    chance, addresses = Random(2), []
    for _ in range(count):
        session = _long_session(chance, round) if round > 500 else factories.start()
        _play(chance, session, round - session.last_round)
        sessions.set_watch_link(write=Write(), session_id=session.pk, on=True)
        token = factories.fresh(session).watch_token
        addresses.append(
            {"table": reverse("table", args=[session.pk]), "watch": reverse("watch", args=[token])}
        )
    return addresses


@transaction.atomic
def end_long_night(rounds):
    session = factories.end(_long_session(Random(2), rounds + 1))
    return reverse("settle", args=[session.pk])


@transaction.atomic
def open_gathering(count):
    """Tables of four different players each, all in round 5."""
    chance = Random(2)
    tables = [
        factories.start([f"Guest {number} {seat}" for seat in "ABCD"]) for number in range(count)
    ]
    factories.gather(*tables)
    for table in tables:
        _play(chance, factories.fresh(table), 4)
    return reverse("table", args=[tables[0].pk])


def open_tables_in_circles(count):
    """One in each of the oldest circles."""
    addresses = []
    for circle in Circle.objects.order_by("started_at")[:count]:
        with entered(circle.slug):
            addresses += open_tables(1)
    return addresses


@transaction.atomic
def add_players_up_to(count):
    chance = Random(count)
    while missing := count - Player.objects.count():
        players_named("".join(chance.choices(SYLLABLES, k=5)).title() for _ in range(missing))


@transaction.atomic
def add_unpaid_nights(count):
    chance, regulars = Random(6), players_named(REGULARS)
    for _ in range(count):
        players = chance.sample(regulars, 4)
        seats = tuple(player.pk for player in players)
        wins = tuple(WinRecord(seat, chance.randint(0, 8)) for seat in seats[:3])
        played = RoundRecord(factories.terms(), seats, seats[0], wins)
        sessions.create_session(players, [played], currency="KHR", ended_at=datetime.now(UTC))


def stored_wins():
    wins = 0
    for slug in [HOST, *Circle.objects.values_list("slug", flat=True)]:
        with entered(slug):
            wins += Declaration.objects.count()
    return wins


def _play(chance, session, rounds):
    for _ in range(rounds):
        still_in = list(factories.open_round(session).still_in)
        for player in chance.sample(still_in, len(still_in) - 1):
            steps.record_win(
                write=Write(device="iPad Safari"),
                session_id=session.pk,
                win=WinRecord(player.pk, chance.randint(0, 8), chance.random() < 0.3),
            )


def _long_session(chance, round):
    """Stored whole, as an import is: playing it would take longer than the rest of the run."""
    players = players_named(factories.FOUR)
    seats = tuple(player.pk for player in players)
    wins = (
        tuple(WinRecord(seat, chance.randint(0, 8)) for seat in chance.sample(seats, 3))
        for _ in range(round - 1)
    )
    records = [
        *(RoundRecord(factories.terms(), seats, seats[0], one) for one in wins),
        RoundRecord(factories.terms(), seats, seats[0]),
    ]
    return sessions.create_session(players, records, currency="KHR")


def _settle_up(session, night):
    left_unpaid = 2 if night in (*OWED_NIGHTS, *CARRIED_NIGHTS) else 0
    for line in payments.current_plan(session.tab).lines[left_unpaid:]:
        payments.pay_line(write=Write(), line_id=line.pk, method=Entry.Method.CASH)
    if night in CARRIED_NIGHTS:
        adjustments.carry(write=Write(), tab_id=session.tab_id)
    start = FIRST_NIGHT + timedelta(days=night)
    end = start + timedelta(hours=4)
    Session.objects.filter(pk=session.pk).update(started_at=start, ended_at=end)
    session.tab.entries.update(created_at=end)
    Change.objects.filter(at__gt=end).update(at=end)


def _copy_statement(model, copy, spans, running):
    """`spans` holds the last id of each table's originals. Tabs up to `running` are shared."""

    def value(field):
        column = f'"{field.column}"'
        target = model if field.primary_key else field.related_model
        if target in spans and field.name != "onto":
            return f"{column} + {copy * spans[target]}"
        if isinstance(field, models.DateTimeField):
            return f"datetime({column}, '+{copy * NIGHTS} days')"
        if field.name == "details":
            entry = f"json_extract(details, '$.entry') + {copy * spans[Entry]}"
            return f"json_replace(details, '$.entry', {entry})"
        return "lower(hex(randomblob(16)))" if field.name in ("uid", "key") else column

    table, fields = model._meta.db_table, model._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    own = {Tab: f"id > {running}", Balance: f"tab_id > {running}"}.get(model, "TRUE")
    return (
        f"INSERT INTO {table} ({columns}) SELECT {', '.join(map(value, fields))} "
        f"FROM {table} WHERE id <= {spans[model]} AND {own}"
    )
