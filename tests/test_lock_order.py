"""Different services at once. On PostgreSQL, locks taken in the wrong order would deadlock."""

import pytest

from scoring.core.players import players_named
from scoring.core.writes import Write
from scoring.exchange.verify import verify
from scoring.models import Balance, Player
from scoring.money.services import adjustments, entries, payments
from scoring.money.services.carry_all import carry_all
from scoring.play.services import seating
from scoring.players import merging
from scoring.players import services as players
from tests.factories import night, player, start
from tests.play.tablet import Tablet
from tests.state import refused

from .test_races import WRITERS, race, winners

pytestmark = pytest.mark.django_db(transaction=True)


def test_tables_can_seat_the_same_newcomers_in_opposite_orders():
    names = ["Bopha", "Chen", "Lim", "Rith", "Sok"]
    assert len(winners(race(lambda i: start(names[:: 1 if i % 2 else -1])))) == WRITERS
    assert Player.objects.count() == len(names)


@pytest.mark.parametrize("shift", range(3))
def test_a_merge_amid_other_writes_leaves_nothing_with_the_spare_player(shift):
    # The running tabs' ids are in the opposite order to their currencies.
    running, _ = entries.running_tab("USD"), entries.running_tab("KHR")
    for currency in ("KHR", "USD"):
        night(currency=currency)
    table = start(["Spare", "Dara"])
    players.add_player(write=Write(), name="Kept")
    spare, kept, dara = player("Spare"), player("Kept"), player("Dara")
    players.set_archived(write=Write(), player_id=spare.pk, archived=True)
    writes = [
        lambda: merging.merge(write=Write(), spare_id=spare.pk, kept_id=kept.pk),
        lambda: seating.change_seats(write=Write(), session_id=table.pk, names=["Mei", "Spare"]),
        lambda: start(["Spare", "Vuthy"]),
        lambda: carry_all(write=Write()),
        lambda: adjustments.adjust(
            write=Write(), tab_id=running.pk, changes={spare: 5, dara: -5}, note="Fine"
        ),
        lambda: players.rename(write=Write(), player_id=dara.pk, name="Dara S"),
    ]
    race(lambda i: writes[(i + 2 * shift) % WRITERS]())
    assert Player.objects.get(pk=spare.pk).merged_into == kept
    assert not Balance.objects.filter(player=spare).exists()
    assert not verify().findings


def test_devices_can_mend_payments_and_bring_newcomers_on_carried_nights(paired_client):
    tablets = []
    for number in range(WRITERS):
        session = night()
        tablet = Tablet(paired_client(), session)
        key = tablet.pay("Vuthy", "Sophea", 1000)
        tablet.send()
        adjustments.carry(write=Write(), tab_id=session.tab_id)
        if number % 2:
            tablet.add("unpay", target=key)
        tablet.pay(f"Newcomer {number}", "Sophea", 500)
        tablet.pay("Vuthy", "Sophea", 2000)
        tablets.append(tablet)
    assert race(lambda i: tablets[i].send()) == [[]] * WRITERS
    assert [tablet.commands for tablet in tablets] == [[]] * WRITERS
    assert not verify().findings


def test_money_for_a_player_who_was_merged_after_the_form_was_read_is_refused():
    tab = entries.running_tab("KHR")
    spare, kept, dara = players_named(["Spare", "Kept", "Dara"])
    merging.merge(write=Write(), spare_id=spare.pk, kept_id=kept.pk)
    with refused("merged"):
        adjustments.adjust(write=Write(), tab_id=tab.pk, changes={spare: 5, dara: -5}, note="Fine")
    with refused("merged"):
        handover = payments.Handover(5)
        payments.pay(write=Write(), tab_id=tab.pk, payer=dara, payee=spare, handover=handover)
