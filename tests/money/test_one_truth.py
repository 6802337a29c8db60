"""A plan, a statement, a link and a text for the chat never disagree."""

from scoring.core.writes import Write
from scoring.money.selectors.debts import debts_of
from scoring.money.selectors.unpaid import unpaid_in
from scoring.money.services import adjustments, entries
from scoring.players import merging
from tests.factories import balances, end, fresh, night, plan, player, start
from tests.pages import outcome, page, send

from .steps import carry, pay, pay_line, void


def owing(names, **changes):
    session = end(start(names))
    by_player = {player(name): amount for name, amount in changes.items()}
    adjustments.adjust(write=Write(), tab_id=session.tab_id, changes=by_player, note="Paper")
    return session.tab


def unpaid(tab):
    tab.refresh_from_db()
    return [line for line in plan(tab) if line[2]]


def test_someone_who_hands_one_payee_everything_is_square_and_that_payee_pays_on(client):
    tab = owing(("Sophea", "Mei", "Vuthy"), Sophea=-2500, Mei=1500, Vuthy=1000)
    pay_line(tab, 0, 2500, allow_excess=True)
    assert unpaid(tab) == [("Mei", "Vuthy", 1000)]
    assert "Sophea is square." in page(client, "statement", player("Sophea").pk, "KHR")
    for name in ("Mei", "Vuthy"):
        assert "Mei pays Vuthy" in page(client, "statement", player(name).pk, "KHR")


def test_a_merge_leaves_one_line_between_two_people():
    for names in (("Dara", "Mei"), ("Dara", "May")):
        adjustments.carry(write=Write(), tab_id=owing(names, Dara=-700, **{names[1]: 700}).pk)
    running = entries.running_tab("KHR")
    assert len(plan(running)) == 2
    merging.merge(write=Write(), spare_id=player("May").pk, kept_id=player("Mei").pk)
    assert plan(running) == [("Dara", "Mei", 1400)]


def test_a_host_collects_and_pays_out_and_is_not_square_until_done(client):
    session, other = night(), end(start(("Auntie", "Jun")))
    assert outcome(send(client, "host", session.tab_id, guest="Auntie")) == "saved"
    tab = fresh(session).tab
    assert unpaid(tab) == [
        ("Vuthy", "Auntie", 6000),
        ("Dara", "Auntie", 1000),
        ("Auntie", "Sophea", 4500),
        ("Auntie", "Mei", 2500),
    ]
    assert unpaid_in("KHR").transfers == 4
    auntie = player("Auntie")
    assert "square" not in debts_of(auntie, "KHR").headline
    assert "Vuthy pays Auntie" in page(client, "statement", auntie.pk, "KHR")
    assert "Nothing unpaid" not in page(client, "player", auntie.pk)
    assert "Everyone is square" not in page(client, "session", other.pk)
    assert "Auntie collects and pays out" in page(client, "share-session", session.pk)
    pay_line(tab, 0)
    assert len(unpaid(tab)) == 3
    send(client, "host", tab.pk, host="")
    assert ("Auntie", "Sophea", 4500) in unpaid(tab)
    assert "Auntie" not in [payee for _payer, payee, _due in unpaid(tab)]


def test_forgiving_on_a_netted_night_leads_to_the_netted_debt(client):
    carry(session := night())
    running = entries.running_tab("KHR")
    form = client.get(f"/tabs/{session.tab_id}/adjust/", follow=True)
    assert f'action="/tabs/{running.pk}/adjust/"' in form.text
    fields = {"purpose": "forgive", "player": player("Dara").pk, "others": [player("Mei").pk]}
    version = fresh(session).tab.version
    send(client, "adjust", session.tab_id, version=version, amount="1000", note="Gift", **fields)
    assert "Dara" not in balances(running)


def test_opening_balances_are_named_once(client):
    night()
    tab, dara = entries.running_tab("KHR"), player("Dara").pk
    amounts = {f"owes-{dara}": "100", f"owed-{player('Mei').pk}": "100"}
    send(client, "opening-balances", tab.pk, version=0, note="Opening balances", **amounts)
    for html in (page(client, "statement", dara, "KHR"), page(client, "ledger-log")):
        assert "Opening balances" in html
        assert "Opening balances · Opening balances" not in html
    assert page(client, "ledger-log").count("Opening balances") == 1


def test_paying_a_host_what_the_plan_asks_is_no_overpayment(client):
    tab = night().tab
    send(client, "host", tab.pk, guest="Auntie")
    pay(tab, "Vuthy", "Auntie", 6000)
    assert balances(tab)["Auntie"] == -6000


def test_a_void_brings_back_no_plan_of_a_former_host(client):
    tab = night().tab
    plain = unpaid(tab)
    send(client, "host", tab.pk, host=player("Dara").pk)
    assert unpaid(tab) != plain
    paid = pay(tab, "Mei", "Sophea", 100, allow_excess=True)
    unpaid(tab)
    send(client, "host", tab.pk, host="")
    unpaid(tab)
    void(paid)
    assert unpaid(tab) == plain
