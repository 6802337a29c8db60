import codecs
import json
import tracemalloc
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.base import limits
from scoring.base.refusals import Refusal
from scoring.exchange.sessions.reader import read_session
from scoring.exchange.sessions.score_sheet import ScoreSheet
from scoring.exchange.sessions.writer import write_session
from scoring.games.make_ten.facts import make_ten_terms
from scoring.rules import HouseRules
from tests.depth import scaled

from .ledgers import FIXTURES, HAND, WINS, session_file

RIEL = {"currency": "KHR", "per_point": "500"}


def refusal_of(data):
    with pytest.raises(Refusal) as caught:
        read_session(data)
    return str(caught.value)


def dealers(*rounds, **keys):
    session = read_session(session_file(rounds=rounds, **keys))
    return [session.names[one.dealer_id] for one in session.rounds]


def test_what_is_left_out_takes_its_default():
    session = read_session(session_file())

    assert (session.opening_terms, session.currency, session.started) == (
        make_ten_terms(HouseRules()),
        "",
        None,
    )
    assert (session.rounds[0].seats, session.rounds[0].dealer_id) == ((1, 2, 3, 4), 1)
    assert not session.is_open


def test_a_switch_overrides_its_variant():
    rules = {"double_one_colour": True, "variant": "revised"}

    assert read_session(session_file(rules=rules)).opening_terms == make_ten_terms(
        HouseRules.preset(**rules)
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
def test_the_encoding_and_the_line_ends_change_nothing(saved):
    clean = (FIXTURES / "session-1.json").read_bytes()

    assert read_session(saved(clean.decode())) == read_session(clean)


def test_case_spacing_text_for_numbers_and_null_change_nothing():
    untidy = """{"FORMAT": "Bitledger-Session/1", "Started": null, "Players": [" A", "B ", "C"],
        "Rules": {"Variant": "REVISED", "Opening_Points": "20", "double_streak": "False"},
        "Stake": {"Currency": "khr", "Per_Point": "៥០០"},
        "Rounds": [{"Seats": null, "Dealer": "b\u200b", "Wins": [
            {"Player": "c", "Red": "3", "Self_Drawn": "TRUE", "cards": null},
            {"player": "a", "red": 5.0, "cards": "th, 10♠ 2d,8c 4♥\ufe0f 6D 5H 5S"}]}]}"""
    wins = [{"player": "C", "red": 3, "self_drawn": True}, {"player": "A", "cards": HAND.split()}]
    clean = session_file(
        players=list("ABC"),
        rules={"variant": "revised", "opening_points": 20, "double_streak": False},
        stake=RIEL,
        rounds=[{"dealer": "B", "wins": wins}],
    )

    assert read_session(untidy.encode()) == read_session(clean)


@pytest.mark.parametrize(("number", "cents"), [("0.29", 29), ("1.000", 100), ("2.5e1", 2500)])
def test_a_json_number_goes_by_its_exact_value(number, cents):
    data = session_file(stake={"currency": "USD", "per_point": "N"})

    assert read_session(data.replace(b'"N"', number.encode())).opening_terms.stake == cents


def test_a_start_without_an_offset_waits_for_the_ledgers_time_zone():
    started = read_session(session_file(started="2026-03-14 19:30")).started

    assert started == datetime.fromisoformat("2026-03-14T19:30")


def test_the_first_winner_deals_next_and_after_no_winner_the_same_dealer():
    assert dealers({"wins": WINS}, {"wins": []}, {"wins": []}) == ["A", "B", "B"]


@pytest.mark.parametrize(("direction", "dealer"), [("clockwise", "C"), ("anticlockwise", "A")])
def test_the_deal_passes_along_the_old_seats_when_the_winner_has_left(direction, dealer):
    rounds = {"wins": WINS}, {"seats": ["D", "A", "C"], "wins": []}

    assert dealers(*rounds, rules={"direction": direction})[1] == dealer


def test_the_first_seat_deals_when_everyone_is_new():
    assert dealers({"seats": ["A", "B"], "wins": []}, {"seats": ["D", "C"], "wins": []})[1] == "D"


def test_what_is_voided_neither_scores_nor_breaks_a_streak():
    rounds = [
        {"wins": [{"player": "B", "red": 3}]},
        {"wins": [{"player": "C", "red": 7}], "voided": True},
        {"wins": [{"player": "D", "red": 1, "voided": True}, {"player": "B", "red": 2}]},
    ]
    sheet = ScoreSheet(read_session(session_file(rounds=rounds, rules={"variant": "revised"})))

    assert sheet.totals == {"A": -7, "B": 21, "C": -7, "D": -7}
    assert [round.number for round in sheet.rounds] == [1, 3]


@pytest.mark.parametrize(("wins", "counted"), [([], 1), (WINS[:1], 2)])
def test_an_unfinished_round_counts_only_once_it_has_a_win(wins, counted):
    data = session_file(rounds=[{"wins": WINS}, {"wins": wins, "unfinished": True}])

    assert len(ScoreSheet(read_session(data)).as_json()["rounds"]) == counted


@pytest.mark.parametrize(
    ("round", "cause"),
    [
        ({"seats": ["A", "C"], "wins": WINS[:1]}, "B is not seated"),
        ({"seats": ["A", "C"], "dealer": "B", "wins": []}, "cannot deal"),
        ({"wins": [{"player": "Z", "red": 1}]}, "Z is not among the players"),
        ({"seats": [], "wins": []}, "2 to 5 players"),
        ({"seats": ["A", "a"], "wins": []}, "two seats"),
        ({"wins": WINS[:1] * 2}, "already won"),
        ({"wins": WINS[:1] * 2, "voided": True}, "already won"),
        ({"wins": [*WINS, {"player": "D", "red": 1}]}, "was over"),
        ({"wins": [{"player": "C", "opening": "four_alike"}]}, "Only the dealer"),
        ({"wins": [WINS[1], {"player": "B", "opening": "four_alike"}]}, "first win"),
        ({"wins": [{"player": "B", "opening": "one_colour"}]}, "only with four alike"),
        ({"wins": [{"player": "B", "opening": "four_alike", "cards": HAND}]}, "four alike"),
        ({"wins": [{"player": "B", "cards": HAND.replace("10S", "JS")}]}, "Unpaired: 10H JS"),
        ({"wins": [{"player": "B", "cards": HAND.replace("10S", "10H")}]}, "more than once"),
        ({"wins": [{"player": "B", "cards": HAND, "red": 4}]}, "show 5 red"),
        ({"wins": [{"player": "B", "cards": [], "red": 4}]}, "8 cards, not 0"),
        ({"wins": [{"player": "B"}]}, "needs a red count"),
        *(({"wins": [{"player": "B", "red": red}]}, "0 to 8") for red in (9, -1, 2.5, True, "x")),
        ({"wins": [{"player": "B", "red": 1, "self_drawn": "maybe"}]}, "true, false"),
        ({"wins": [{"player": "B", "red": 1, "selfdrawn": True}]}, "mean “self_drawn”"),
        ({"wins": [], "Wins": []}, "“wins” is given twice"),
        ({"wins": None}, "“wins” is missing"),
        ({"wins": WINS, "unfinished": True}, "unfinished"),
        ([], "an object"),
    ],
)
def test_an_impossible_round_is_refused_by_number_and_cause(round, cause):
    said = refusal_of(session_file(rules={"variant": "revised"}, rounds=[{"wins": WINS}, round]))

    assert said.startswith("Round 2: ")
    assert cause in said


def paid(**keys):
    payment = {"kind": "payment", "movements": [{"from": "D", "to": "B", "amount": 500}]}
    return {"stake": RIEL, "entries": [payment | keys]}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"format": None}, "not a session file"),
        ({"format": "bitledger-session/2", "new": 1}, "“bitledger-session/2” needs a later"),
        ({"format": "other"}, "The format is “other”"),
        ({"players": None}, "“players” is missing"),
        ({"rounds": None}, "“rounds” is missing"),
        ({"players": ["A"]}, "2 to 20"),
        ({"players": ["A", "B", "a\u200b"]}, "same player"),
        ({"players": ["A", "B\x1b"]}, "control character"),
        ({"rules": {"double_streaks": True}}, "“double_streaks” is unknown"),
        ({"rules": {"opening_points": 15}}, "10, 20"),
        ({"stake": {"currency": "KHR"}}, "each round needs a stake"),
        ({"stake": {"currency": "USD", "per_point": "1.000"}}, "could mean"),
        ({"stake": {"currency": "USD", "per_point": float("nan")}}, "not a number"),
        ({"stake": {"currency": "KHR", "per_point": 10**9 + 1}}, "limit of 1,000,000,000"),
        ({"started": "14/03/2026"}, "ISO 8601"),
        ({"started": "0001-01-01T00:00+07:00"}, "years"),
        ({"rounds": [{"wins": [], "unfinished": True}], "ended": "2026-03-14"}, "has ended"),
        ({"next_round": {"seats": ["A", "B"]}}, "needs an unfinished round"),
        (paid() | {"stake": None}, "Entry 1: This night is for points only"),
        (paid(currency="USD"), "Only a voided entry"),
        (paid(movements=[]), "one movement"),
        (paid(movements=[{"from": "A", "to": "a", "amount": 1}]), "themselves"),
        (paid(movements=[{"from": "A", "to": "B", "amount": 10**12 + 1}]), "limit"),
        (paid(dollars=1), "go together"),
        (paid(dollars=1, rate=4000), "worth more"),
    ],
)
def test_a_faulty_session_is_refused_with_its_cause(keys, cause):
    assert cause in refusal_of(session_file(**keys))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        pytest.param((FIXTURES / "backup-1.bitledger").read_bytes(), "a backup", id="backup"),
        (b'{\r"format": 1\r  "players"}', "line 3, column 3"),
        (session_file().replace(b'"red": 3', b'"red": 3, "red": 3'), "“red” is given twice"),
        (session_file().replace(b'"red": 3', b'"red": 1e99999999999999999999'), "0 to 8"),
        (session_file().replace(b'"D"', b'"\xe9"'), "UTF-8"),
        (session_file().decode().encode("utf-16-le"), "UTF-8"),
    ],
)
def test_a_file_that_is_not_sound_json_is_refused_with_its_cause(data, cause):
    assert cause in refusal_of(data)


def test_the_fullest_session_is_read_and_one_more_round_is_not():
    wins = [{"player": name, "red": 5, "cards": HAND.split()} for name in "ABCD"]
    full = [{"seats": list("ABCDE"), "dealer": "A", "wins": wins}] * min(scaled(5000), 5000)
    full += [{"wins": []}] * (5000 - len(full))
    players = list("ABCDEFGHIJKLMNOPQRST")
    still_open = session_file(players=players, rounds=[*full, {"wins": [], "unfinished": True}])

    assert len(read_session(still_open).rounds) == 5001
    assert "5,000 rounds" in refusal_of(session_file(rounds=[{"wins": []}] * 5001))


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: b" " * 20_000_001, "20 MB"),
        (lambda: b"[" * 5_000_000, "limit of 20"),
        (lambda: b'{"ROUNDS": [' + b'{"wins":[]},' * 400_000, "5,000 rounds"),
        (lambda: b'{"players": [' + b'"A",' * 1_000_000, "20 players"),
        (lambda: b'{"players": ["' + b"ab " * 2_000_000 + b'"]}', "60 characters"),
        (lambda: b"[" + b"1," * 3_000_000, "500,000 values"),
    ],
)
def test_a_file_past_a_limit_is_refused_before_it_is_parsed(make, limit, monkeypatch):
    monkeypatch.setattr(limits, "SESSION_FILE_VALUES", 50_000)  # Tracing memory is slow.
    data = make()
    tracemalloc.start()
    said = refusal_of(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert limit in said
    assert peak < 2 * len(data)


def test_brackets_and_commas_in_a_name_count_against_no_limit():
    names = ["[" * 30, "," * 30, '\\"{' * 15]

    assert list(read_session(session_file(players=names, rounds=[])).players) == names


def places_in(value):
    keys = value.keys() if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=scaled(25))
@given(JUNK)
def test_junk_anywhere_is_refused_or_else_read_and_written_faithfully(junk):
    document = json.loads((FIXTURES / "session-1.json").read_bytes())
    for holder, key in list(places_in(document)):
        kept, holder[key] = holder[key], junk
        session = None
        with suppress(Refusal):
            session = read_session(json.dumps(document).encode())
        assert session is None or read_session(write_session(session)) == session
        holder[key] = kept
