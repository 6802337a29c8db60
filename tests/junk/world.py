"""A ledger with a session and a player in every state, and a valid request for each route."""

import json
from dataclasses import asdict
from io import BytesIO

from PIL import Image

from bitledger.access import devices, phones, spare_keys
from bitledger.circles import services
from bitledger.models import Device
from scoring.core.writes import Write
from scoring.exchange.sheets import uploads
from scoring.exchange.sheets.content import Options
from scoring.exchange.sheets.planning import open_tables, plan_import
from scoring.exchange.sheets.services import import_plan
from scoring.models import (
    Change,
    Claim,
    Enquiry,
    Entry,
    MoneyLink,
    PaymentQR,
    Player,
    Session,
    SheetImport,
)
from scoring.money.cash import checksum, rounding
from scoring.money.selectors.tabs import balances_of, carry_version, tabs_to_carry
from scoring.money.services import adjustments, claims, entries, payments, qrs
from scoring.play.services import enquiries, sessions, steps
from scoring.players import merging
from scoring.players import services as players
from scoring.rules import HouseRules
from tests.exchange.ledgers import HAND, session_file
from tests.factories import (
    FOUR,
    correct_session,
    end,
    fresh,
    gather,
    night,
    pad_terms,
    player,
    scores,
    start,
    start_game,
    win,
)
from tests.forms import Upload
from tests.money.steps import pay_line, void

RULES = asdict(HouseRules()) | {"preset": "classic"}
#: Valid for the routes that read them, and ignored by the others.
QUERY = {
    "field": "dollars",
    "dollars": "1",
    "rate": "4000",
    "new_name": "Darra",
    "card": HAND.split(),
    "first": "2020-01-01",
}


def picture(format="PNG"):
    Image.new("RGB", (8, 8), "red").save(file := BytesIO(), format)
    return file.getvalue()


class World:
    def __init__(self):
        for name in (*FOUR, "Spare", "Kept", "Idle", "Archived"):
            players.add_player(write=Write(), name=name)
        spare, archived = player("Spare"), player("Archived")
        merging.merge(write=Write(), spare_id=spare.pk, kept_id=player("Kept").pk)
        players.set_archived(write=Write(), player_id=archived.pk, archived=True)
        qrs.set_payment_qr(write=Write(), player_id=player("Mei").pk, currency="KHR", png=picture())
        self.players = [player("Mei"), player("Idle"), archived, spare]

        playing, voided, carried = start(stake=550), night(), night(currency="USD")
        win(playing, "Mei", 3)
        steps.run_out(write=Write(), session_id=playing.pk)
        win(playing, "Mei", 4)
        payment = pay_line(voided.tab, 0)
        void(payment)
        correct_session(voided, voided=True)
        payments.current_plan(carried.tab)
        adjustments.carry(write=Write(), tab_id=carried.tab_id)
        gathered = win(start(), "Mei", 3)
        self.gathering = gather(gathered, start(["Jun", "Kept", "Lina"]))
        payments.current_plan(self.gathering.tab)
        others = [
            gathered,
            voided,
            carried,
            start(),
            end(start()),
            win(start(currency=""), "Mei", 3),
        ]
        self.sessions = [playing, night(), *others]
        for session in self.sessions:
            sessions.set_watch_link(write=Write(), session_id=session.pk, on=True)
        for session in self.sessions[:2]:
            pay_line(session.tab, 0, 100)
        self.sessions = [fresh(session) for session in self.sessions]
        # With the sessions' own tokens, so that one path value serves every kind of link.
        MoneyLink.objects.create(token=self.sessions[0].watch_token, player=player("Mei"))
        MoneyLink.objects.create(token=self.sessions[1].watch_token, tab=entries.running_tab("USD"))
        MoneyLink.objects.create(token=self.sessions[2].watch_token, tab=self.gathering.tab)
        self.upload = uploads.keep([("nights.csv", b"Date,Dara,Al\n1/2/2025,5,-5\n,1,0")])
        tables, _problems = open_tables([("old.csv", b"Date,Dara,Mei\n2024-01-05,5,-5")])
        import_plan(write=Write(), plan=plan_import(tables, Options(currency="KHR")))
        for name in ("Big Two", "Big 2"):
            scores(start_game(pad_terms(name), FOUR[:2]), Dara=1, Sophea=-1)
        line = self.sessions[1].tab.plans.last().lines.last()
        claims.say_paid(write=Write(), line_id=line.pk, amount=100, currency="KHR")
        self.round = self.sessions[1].rounds.get()
        asked = {"round_key": self.round.pk, "player": player("Mei"), "note": "Sure?"}
        enquiries.ask(write=Write(), session_id=self.round.session_id, **asked)
        self.sessions[1] = fresh(self.sessions[1])
        # So that the scorekeeper who sends the requests may say what only a payer may.
        Device.objects.update(player=line.payer)
        self.asking = phones.ask(player("Mei").pk, user_agent="", secret="asking")
        self.invite = phones.invite_token()
        self.device, _secret = devices.admit()
        spare_keys.replace("secret", replaces="")
        self.spare_key, self.invitation = spare_keys.to_show("secret"), services.invite()

    def scenes(self):
        """The first is an ordinary night in play, and the second one that has ended."""
        ordinary = self.players[0]
        running = entries.running_tab("USD")
        return [
            *(Scene(self, session, session.tab, ordinary) for session in self.sessions),
            Scene(self, self.sessions[2], self.gathering.tab, player("Kept")),
            Scene(self, self.sessions[0], running, ordinary),
            *(Scene(self, self.sessions[0], running, who) for who in self.players[1:]),
        ]

    def misplaced_values(self):
        """Values that are sound somewhere else."""
        rows = (*self.players, self.sessions[-1], self.device, Entry.objects.last())
        return [*(str(row.pk) for row in rows), Change.objects.earliest("pk").key]


class Scene:
    """The session, tab and player that a request is about."""

    def __init__(self, world, session, tab, who):
        self.session, self.tab, self.who = session, tab, who
        plan = tab.plans.last() or world.sessions[0].tab.plans.last()
        self.line = plan.lines.last()
        self.other_night = world.sessions[1]
        self.path_values = {
            "session_id": session.pk,
            "phone_id": world.asking.pk,
            "invite": world.invite,
            "claim_id": Claim.objects.get().pk,
            "enquiry_id": Enquiry.objects.get().pk,
            "round_id": world.round.pk,
            "gathering_id": world.gathering.pk,
            "number": 1,
            "token": session.watch_token,
            "tab_id": tab.pk,
            "line_id": self.line.pk,
            "entry_id": (tab.entries.last() or Entry.objects.last()).pk,
            "currency": tab.currency or "KHR",
            "player_id": who.pk,
            "qr_id": PaymentQR.objects.get().pk,
            "sheet": "payments",
            "pk": world.device.pk,
            "upload": world.upload,
            "import_id": SheetImport.objects.get().pk,
            "code": "WRONG",
            "key": world.spare_key,
            "invitation": world.invitation,
        }
        self.query = QUERY | {"player": player("Dara").pk, "version": session.version}
        self.posts = self._play() | self._money() | self._others()

    def _play(self):
        ids = dict(Player.current().values_list("name", "pk"))
        seen = {"version": self.session.version}
        seats = {"seat": ["Mei", "Dara", self.who.name.replace("Mei", "Bo")], "dealer": "Dara"}
        terms = RULES | {"currency": "KHR", "stake": "200", "name": "Friday"}
        round = {f"seat-{place}": ids[name] for place, name in enumerate(FOUR)}
        round |= {"dealer": ids["Dara"], "seat-2": self.who.pk, "order": [0, 1, 2]}
        for row, winner in enumerate((self.who.pk, ids["Dara"], ids["Vuthy"])):
            round |= {f"winner-{row}": winner, f"hand-{row}": 6}
        return dict.fromkeys(("self-drawn", "run-out", "undo", "redo", "end", "play-on"), seen) | {
            "declare": seen | {"player": ids["Dara"], "red": 4},
            "self-drawn": seen | {"self_drawn": "on"},
            "seats": seen | seats,
            "join-nights": {"nights": [self.other_night.pk], "name": "New Year"},
            "name-gathering": {"name": "New Year"},
            "move-player": {"chair": ids["Dara"]},
            "let-off": seen,
            "set-up": seen | seats | terms,
            "start-again": {"version": Session.objects.latest("pk").pk},
            "correct-round": seen | round,
            "add-round": seen | round | {"number": 1},
            "correct-terms": seen | terms | {"first": 1, "last": 1},
            "replace-player": seen
            | {"first": 1, "last": 1, "old": ids["Dara"], "new": ids["Kept"]},
            "correct-session": seen | terms | {"day": "2026-03-14", "time": "19:30"},
        }

    def _money(self):
        seen, due = {"version": self.tab.version}, {"version": self.line.amount}
        dara, who = player("Dara").pk, self.who.pk
        handover = {"amount": "10", "dollars": "0.01", "rate": 4000, "method": "cash"}
        owing = {f"owes-{dara}": "100", f"owed-{who}": "100", "note": "Paper"}
        fine = {"purpose": "share", "player": who, "others": [dara], "amount": "9", "note": "Why"}
        claim = {"version": Claim.objects.get().pk, "amount": "10", "seen_entry": 0}
        claim |= {"currency": self.tab.currency, "method": "qr"}
        cost = {"payer": dara, "amount": "900", "note": "Tea", "sharing": "everyone"}
        return {
            "mark-paid": due,
            "pay-part": due | handover,
            "pay-other": seen | handover | {"payer": dara, "payee": who, "meant": 50},
            "adjust": seen | fine,
            "opening-balances": seen | owing,
            "shared-cost": cost,
            "gathering-cost": cost,
            "say-paid": claim,
            "say-part-paid": claim,
            "confirm-claim": {"version": 0},
            "host": {"host": dara},
            "round-for-cash": {"version": checksum(rounding(balances_of(self.tab), 100))},
            "cash-step": {"step": "500"},
            "carry": seen,
            "carry-all": {"version": carry_version(tabs_to_carry().values_list("pk", "version"))},
            "rate": {"version": 4000, "rate": "4100"},
        }

    def _others(self):
        return {
            "ask": {"note": "Sure?"},
            "answer": {"note": "Yes"},
            "add-player": {"new_name": "Bo"},
            "rename-player": {"new_name": "Bo", "was": self.who.name},
            "player-colour": {"colour": "3"},
            "merge-games": {"spare": "score-pad:big 2", "kept": "score-pad:big two"},
            "archive-player": {"archived": "on"},
            "merge-player": {"kept": player("Kept").pk},
            "set-qr": {"currency": "USD", "picture": Upload("qr.png", picture())},
            "data": {"time_zone": "Asia/Phnom_Penh"},
            "first-time-zone": {"time_zone": "Asia/Phnom_Penh"},
            "data-import": {"files": Upload("night.json", session_file())},
            "import-sheet": {
                "currency": "KHR",
                "order": "dmy",
                "per_point": "5",
                "game": "Poker",
                "name-al": "Mei",
            },
            "data-restore": {"backup": Upload("all.bitledger", json.dumps({}).encode())},
            "practice-start": RULES | {"opponents": 2},
            "practice-move": {"turn": "", "move": "next"},
            "set_language": {"language": "km", "next": "/"},
            "pair": {"code": "0123-4567"},
            "circle": {"name": "Friday friends"},
            "spare-key": {"about": ""},
            "start-circle": {"name": "Friday friends"},
            "start-invited": {"name": "Friday friends"},
            "device-rename": {"name": "Phone"},
        }
