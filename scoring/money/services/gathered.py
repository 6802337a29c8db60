"""A gathering's table has one carry-over onto the gathering's tab, which is kept up to date.

It is rewritten in place. One more for each win would make every later win slower.
"""

from collections import Counter
from collections.abc import Mapping

from django.db.models import Min

from scoring.base.settlement import clear_in_turn
from scoring.models import Entry, Gathering, Movement, Session, Tab

from .balances import add_to_balances


def lock_gathering_tab(gathering_id: int | None) -> Tab:
    return Tab.objects.select_for_update(of=["self"]).get(gathering=gathering_id)


def carry_to_gathering(session: Session, owed: Mapping[int, int]) -> Tab:
    """`owed` is what has become owed at the table since the last time, by player id.

    Gives the gathering's tab, locked. The caller leaves the table's own balances at zero.
    """
    onto = lock_gathering_tab(session.gathering_id)
    if not session.currency:
        return onto
    carry, _is_new = Entry.objects.get_or_create(
        tab=session.tab,
        purpose=Entry.Purpose.GATHERED,
        voided_at=None,
        defaults={"kind": Entry.Kind.CARRY, "onto": onto, "currency": onto.currency},
    )
    if any(owed.values()):
        movements, carried = Movement.objects.filter(entry=carry), Counter(owed)
        for payer, payee, amount in movements.values_list("payer", "payee", "amount"):
            carried.update({payer: -amount, payee: amount})
        movements.delete()
        Movement.objects.bulk_create(
            Movement(entry=carry, payer_id=one.payer, payee_id=one.payee, amount=one.amount)
            for one in clear_in_turn(carried)
        )
        add_to_balances(onto, owed)
    return onto


def date_gathering(gathering: Gathering) -> None:
    first = gathering.tables.aggregate(first=Min("started_at"))["first"]
    gathering.started_at = first or gathering.started_at
    gathering.save(update_fields=["started_at"])
