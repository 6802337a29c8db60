"""Each correction, through its form as the page would post it."""

import re

import pytest
from django.urls import reverse

from scoring.core.players import players_named
from scoring.core.rounds import read_rounds
from scoring.core.writes import Write
from scoring.exchange.verify import verify
from scoring.play.services import seating, steps, undo
from scoring.players import services as players
from scoring.rules import read_cards
from tests.factories import (
    FOUR,
    balances,
    end,
    incident,
    night,
    open_round,
    pad_terms,
    player,
    points,
    scores,
    start,
    switch,
    terms,
    win,
)
from tests.forms import forms_in
from tests.pages import outcome, page
from tests.state import every_row, state_of


class Page:
    def __init__(self, client, route, *args, query=""):
        self.client, self.address = client, reverse(route, args=args) + query
        self.html = client.get(self.address).text
        [form] = forms_in(self.html, self.address)
        self.fields = form.fields

    def preview(self, **changes):
        address = self.address + ("&" if "?" in self.address else "?") + "preview=1"
        html = self.client.post(address, self._with(changes)).text
        self.fields["previewed"] = re.search(r'name="previewed" value="(\w*)"', html)[1]
        return html.replace("\u00a0", " ")

    def send(self, **changes):
        return self.client.post(self.address, self._with(changes))

    def save(self, **changes):
        self.preview(**changes)
        assert outcome(self.send(**changes)) == "saved"
        assert verify().findings == []

    def _with(self, changes):
        return self.fields | {re.sub(r"_(\d)$", r"-\1", key): one for key, one in changes.items()}


def three_rounds():
    session = start(play="single")
    for name in ("Mei", "Mei", "Sophea"):
        win(session, name, 1)
    return session


def mixed_night():
    session = switch(win(start(play="single"), "Mei", 1), pad_terms(stake=1000))
    return end(scores(session, Dara=2, Sophea=1, Mei=-1, Vuthy=-2))


def test_a_penalty_can_be_added_changed_and_voided(client):
    session = night()
    Page(client, "correct-round", session.pk, 1).save(
        who_0=player("Dara").pk, penalty_0=5, when_0=1
    )
    assert points(session) == {"Dara": -12, "Sophea": 9, "Mei": 10, "Vuthy": -7}
    Page(client, "correct-round", session.pk, 1).save(when_0=0)
    assert points(session) == {"Dara": -17, "Sophea": 14, "Mei": 10, "Vuthy": -7}
    Page(client, "correct-round", session.pk, 1).save(cancel_0="on")
    assert points(session) == {"Dara": -2, "Sophea": 9, "Mei": 5, "Vuthy": -12}
    assert "Dara: Penalty of 5 (voided)" in page(client, "session-log", session.pk)


def test_an_incident_keeps_its_place_when_an_earlier_win_is_voided(client):
    session = end(win(incident(win(start(), "Sophea", 3), "Vuthy"), "Mei", 4))
    Page(client, "correct-round", session.pk, 1).save(void_0="on")
    assert points(session) == {"Dara": -4, "Sophea": -4, "Mei": 8, "Vuthy": 0}


def test_scores_that_do_not_add_up_say_by_how_much_and_stay_as_typed(client):
    session = mixed_night()
    form = Page(client, "correct-round", session.pk, 2)
    assert "add up to +5, not to zero" in form.preview(score_0="+7")
    assert 'value="+7"' in form.send(score_0="+7").text
    form.save(score_0="+7", score_3="−៧")
    assert balances(session.tab) == {"Dara": 6500, "Sophea": 500, "Mei": 500, "Vuthy": -7500}


def test_scores_that_are_money_are_corrected_as_money(client):
    session = switch(start(("Dara", "Mei"), currency="USD", stake=25), pad_terms("Poker", 1))
    form = Page(client, "correct-round", scores(session, Dara=3430, Mei=-3430).pk, 1)
    assert form.fields["score-1"] == ["-34.30"]
    form.save(score_0="$20", score_1="-20,00")
    assert balances(session.tab) == {"Dara": 2000, "Mei": -2000}


def test_a_forgotten_round_of_another_game_takes_that_games_stake(client):
    session = mixed_night()
    form = Page(client, "add-round", session.pk, query="?game=score-pad%3Atien+len")
    form.save(number=1, score_0=3, score_1=-3)
    assert [record.terms.stake for record in read_rounds(session)] == [1000, 500, 1000]
    assert balances(session.tab)["Sophea"] == -3000 - 500 + 1000


def test_the_terms_of_a_run_of_rounds_are_corrected_and_undone(client):
    session = three_rounds()
    before = state_of(session)
    form = Page(client, "correct-terms", session.pk, 1)
    changes = {"first": 2, "last": 3, "stake": "1k", "double_streak": "on"}
    assert "Mei’s win in round 2 becomes a streak" in form.preview(**changes)
    form.save(**changes)
    assert balances(session.tab)["Mei"] == 1500 + 6000 - 1000
    assert "Rounds 2 to 3: Make ten · 1,000 ៛ a point" in page(client, "session-log", session.pk)
    undo.undo(write=Write(), session_id=session.pk)
    assert state_of(session) == before


def test_renaming_a_mixed_night_leaves_its_terms_alone(client):
    session = mixed_night()
    Page(client, "correct-session", session.pk).save(name="Friday")
    assert [one.terms for one in read_rounds(session)] == [
        terms(play="single"),
        pad_terms(stake=1000),
    ]


def test_one_player_takes_anothers_place_from_one_round_to_another(client):
    session, [bopha] = three_rounds(), players_named(["Bopha"])
    form = Page(client, "replace-player", session.pk)
    assert "There is no round 9" in form.preview(old=player("Mei").pk, new=bopha.pk, last=9)
    form.save(old=player("Mei").pk, new=bopha.pk, first=2, last=3)
    assert points(session) == {"Dara": -3, "Sophea": 1, "Mei": 3, "Vuthy": -3, "Bopha": 2}
    log = page(client, "session-log", session.pk)
    assert "Bopha put in the place of Mei in rounds 2 to 3" in log


@pytest.mark.parametrize(("named", "dealer"), [("", "Vuthy"), ("Dara", "Dara")])
def test_a_new_winner_of_the_last_round_deals_the_open_one_unless_a_dealer_was_named(
    client, named, dealer
):
    session = three_rounds()
    if named:
        seating.change_seats(write=Write(), session_id=session.pk, names=FOUR, dealer=named)
    form = Page(client, "correct-round", session.pk, 3)
    assert ("Vuthy will deal" in form.preview(winner_0=player("Vuthy").pk)) == (not named)
    form.save(winner_0=player("Vuthy").pk)
    assert str(open_round(session).round.dealer) == dealer


def test_a_save_is_of_exactly_what_was_previewed(client):
    form = Page(client, "correct-round", night().pk, 1)
    form.preview()
    before = every_row()
    reply = form.send(hand_0=8)
    assert (outcome(reply), every_row()) == ("invalid", before)
    assert "not what the preview showed" in reply.text


def test_the_preview_shows_a_changed_date(client):
    form = Page(client, "correct-session", night().pk)
    assert "to Mar 14, 2026 19:30." in form.preview(day="2026-03-14", time="19:30")


def test_the_log_keeps_the_names_and_the_cards_of_the_time(client):
    session = win(start(), "Mei", cards=read_cards("10H 10S 2D 8C 4H 6S 5C 5S"))
    Page(client, "correct-round", session.pk, 1).save(hand_0=5)
    players.rename(write=Write(), player_id=player("Mei").pk, name="Meiling")
    log = page(client, "session-log", session.pk).replace("\ufe0e", "")
    assert "Mei: 3 red · 10♥ 10♠ 2♦ 8♣ 4♥ 6♠ 5♣ 5♠" in log
    assert "Meiling" not in log


def test_the_form_offers_those_who_came_but_not_everyone_who_ever_did(client):
    *_, last = players_named(f"Guest {number:03}" for number in range(100))
    session = night()
    form = Page(client, "correct-round", session.pk, 1)
    assert "Vuthy" in form.html
    assert last.name not in form.html
    form.save(seat_4=last.pk)
    assert points(session)[last.name] == -12


def test_a_new_stake_leaves_alone_what_the_same_game_scored_in_money(client):
    session = scores(switch(start(["Dara", "Mei"]), pad_terms("Poker")), Dara=2, Mei=-2)
    scores(switch(session, pad_terms("Poker", 1)), Dara=20_000, Mei=-20_000)
    Page(client, "correct-session", session.pk).save(stake="1000")
    assert balances(session.tab)["Dara"] == 22_000


def test_the_log_shows_corrected_scores_in_money_as_money(client):
    session = switch(start(["Dara", "Mei"], currency="USD"), pad_terms("Poker", 1))
    scores(session, Dara=1234, Mei=-1234)
    Page(client, "correct-round", session.pk, 1).save(score_0="5", score_1="-5")
    html = page(client, "session-log", session.pk)
    assert "Dara +$12.34" in html
    assert "Dara +$5.00" in html


def test_a_preview_does_not_add_up_the_points_of_two_games(client):
    session = switch(win(start(["Dara", "Mei"], currency=""), "Dara", 3), pad_terms(stake=0))
    scores(session, Dara=-40, Mei=40)
    html = Page(client, "correct-round", session.pk, 2).preview(score_0="-10", score_1="10")
    assert "Make ten +3 · Tien Len −40" in html
    assert "Make ten +3 · Tien Len −10" in html


def test_a_forgotten_round_that_is_half_filled_in_says_what_is_missing(client):
    form = Page(client, "add-round", night().pk)
    assert "Choose the hand that won." in form.preview(winner_0=player("Mei").pk)


def open_folds(html):
    return re.findall(r'<details(?: (?:id|class)="([\w-]+)")? open>', html)


def test_a_saved_correction_leads_back_to_the_rounds(client):
    session = night()
    reply = Page(client, "correct-round", session.pk, 1).send(hand_0=8)
    assert reply["HX-Redirect"] == f"/sessions/{session.pk}/?tab=rounds"
    assert 'id="round-1" data-printed open' in client.get(reply["HX-Redirect"]).text


@pytest.mark.parametrize(
    ("wrong", "fold"),
    [
        ({"dealer": ""}, "seating"),
        ({"penalty_0": "lots"}, "incidents"),
        ({"hand_3": "5"}, ""),
        ({"hand_0": "", "void_0": "on"}, "seldom"),
        ({"hand_0": "", "voided": "on"}, "void"),
    ],
)
def test_only_the_fold_that_holds_an_error_or_a_change_comes_back_open(client, wrong, fold):
    form = Page(client, "correct-round", night().pk, 1)
    assert open_folds(form.html) == []
    assert open_folds(form.send(**wrong).text) == [fold]


def test_a_stored_penalty_and_a_voided_win_are_not_folded_away(client):
    session = end(win(incident(start(), "Vuthy", 5), "Mei", 4))
    Page(client, "correct-round", session.pk, 1).save(void_0="on")
    assert open_folds(Page(client, "correct-round", session.pk, 1).html) == ["seldom", "incidents"]


def test_a_score_with_no_player_and_a_rule_apart_from_its_preset_are_not_folded_away(client):
    form = Page(client, "correct-round", mixed_night().pk, 2)
    assert open_folds(form.html) == []
    assert open_folds(form.send(score_4="3").text) == ["more-players"]
    assert open_folds(Page(client, "correct-session", night().pk).html) == []
    unusual = Page(client, "correct-session", night(double_streak=True).pk)
    assert open_folds(unusual.html) == ["house-rules", "switches"]


def test_names_that_begin_alike_for_longer_than_a_list_shows_lead_with_what_differs(client):
    names = (
        "Grandmother Sreypich Chinda",
        "Grandmother Sreymom Chinda",
        "欧阳建国叔叔",
        "欧阳建国婶婶",
    )
    html = Page(client, "correct-round", night(names).pk, 1).html
    winners = html.partition('name="winner-0"')[2].partition("</select>")[0]
    assert re.findall(r">([^<]+)</option>", winners)[1:] == [
        "…pich Chinda · Grandmother Sreypich Chinda",
        "…mom Chinda · Grandmother Sreymom Chinda",
        "欧阳建国叔叔",
        "欧阳建国婶婶",
    ]


def night_with_a_swap():
    """Kosal takes Vuthy's chair, and the stake doubles, after round 1."""
    session = switch(win(start(play="single"), "Mei", 1), terms(stake=1000, play="single"))
    seating.change_seats(write=Write(), session_id=session.pk, names=[*FOUR[:3], "Kosal"])
    return end(win(session, "Mei", 1))


def moved(form, **changes):
    """As the page does when the round's number is changed."""
    joiner = "&" if "?" in form.address else "?"
    html = form.client.post(f"{form.address}{joiner}moved=1", form._with(changes)).text
    [fields] = forms_in(f'<form method="post" action="/">{html}</form>', "/")
    kept = {name: form.fields[name] for name in ("version", "basis")}
    form.fields = kept | fields.fields | {"number": changes["number"]}
    return html.replace("\u00a0", " ")


def test_a_forgotten_round_takes_the_seats_and_stake_of_its_place_and_keeps_its_win(client):
    session = night_with_a_swap()
    form = Page(client, "add-round", session.pk)
    assert "500 ៛ a point" in moved(form, number=2, winner_0=player("Dara").pk, hand_0=2)
    form.save()
    owed = {"Dara": 1500, "Sophea": -2500, "Mei": 3500, "Vuthy": -1500, "Kosal": -1000}
    assert balances(session.tab) == owed


def test_a_forgotten_round_is_typed_in_the_unit_of_its_place(client):
    session = switch(start(["Dara", "Mei"], currency="USD"), pad_terms(stake=25))
    switch(scores(session, Dara=4, Mei=-4), pad_terms(stake=1))
    form = Page(client, "add-round", end(scores(session, Dara=100, Mei=-100)).pk)
    moved(form, number=1)
    form.save(score_0=2, score_1=-2)
    assert balances(session.tab) == {"Dara": 250, "Mei": -250}


@pytest.mark.parametrize("query", ["", "?game=score-pad%3Atien+len"])
def test_a_forgotten_round_is_not_saved_empty(client, query):
    form, before = Page(client, "add-round", mixed_night().pk, query=query), every_row()
    assert "Enter what happened in this round." in form.send().text
    assert every_row() == before


def test_saving_an_impossible_correction_gives_its_cause_and_says_that_it_was_not_saved(client):
    form, twice = Page(client, "correct-round", night().pk, 1), {"seat_1": player("Dara").pk}
    assert "not saved" not in form.html
    form.preview(**twice)
    html = form.send(**twice).text
    assert "The correction was not saved.</b> Round 1: Dara cannot take two seats." in html


def test_a_change_of_payouts_starts_no_block_and_outlasts_a_corrected_stake(client):
    session = switch(win(start(["Dara", "Mei"]), "Mei", 1), pad_terms())
    for points_won in (2, 3):
        won = {player("Dara").pk: points_won, player("Mei").pk: -points_won}
        payouts = list(won.values())
        steps.record_scores(write=Write(), session_id=session.pk, scores=won, payouts=payouts)
    html = client.get(reverse("session", args=[end(session).pk]), {"tab": "rounds"}).text
    assert re.findall(r'id="(terms-\d|rules-\d)"', html) == [
        *("terms-1", "terms-2", "rules-1", "rules-2")
    ]
    Page(client, "correct-terms", session.pk, 2).save(stake="1000")
    assert balances(session.tab) == {"Dara": 4500, "Mei": -4500}
    assert [one.terms.rules["payouts"] for one in read_rounds(session, 2)] == [[2, -2], [3, -3]]


@pytest.mark.parametrize("day", ["14 March", "3/14", "03-14", "3月14日", ""])
def test_a_date_with_no_year_is_refused(client, day):
    form, before = Page(client, "correct-session", night().pk), every_row()
    assert (outcome(form.send(day=day)), every_row()) == ("invalid", before)
