"""A device with today's page. Tests say names, and its commands carry uids."""

import secrets

from django.urls import reverse

from tests.device import MAKE_TEN, Queue

from .syncing import post

SINGLE = MAKE_TEN | {"rules": {"play": "single"}}


class Tablet(Queue):
    """It sees `session` once, and is then out of reach until it is told to send."""

    def __init__(self, client, session=None):
        super().__init__()
        self.client, self.uids, self.clash = client, {}, None
        if session:
            self.look_at(session)

    def look_at(self, session):
        asked = {"night": session.uid, "uids": 1}
        [night] = self.client.get(reverse("sync"), asked).json()["nights"]
        self.see(night)
        self.night, self.table["ids"] = night, []
        self.uids = {name: uid for uid, name in night["names"]}

    def uid_of(self, name):
        return self.uids.setdefault(name, secrets.token_hex(8))

    def start(self, seats, terms=SINGLE, **fields):
        """Another night. The commands of earlier ones stay in the queue."""
        self.uid, self.head = fields.pop("night", secrets.token_hex(16)), None
        self.table = {"currency": "KHR", "terms": terms, "seats": list(map(self.uid_of, seats))}
        dealer = seats[0] if terms["game"] == "make-ten" else None
        self.table["dealer"] = dealer and self.uid_of(dealer)
        return self.add("start", seats=seats, dealer=dealer, terms=terms, currency="KHR", **fields)

    def add(self, kind, **fields):
        for field, value in fields.items():
            if value and field in ("player", "dealer", "payer", "payee"):
                fields[field] = self.uid_of(value)
            elif field in ("seats", "bench"):
                fields[field] = list(map(self.uid_of, value))
            elif field == "scores":
                fields[field] = [[self.uid_of(name), points] for name, points in value.items()]
        self.table = self.table | {"names": [[uid, name] for name, uid in self.uids.items()]}
        return super().add(kind, **fields)

    def pay(self, payer, payee, amount):
        return self.add("pay", payer=payer, payee=payee, amount=amount)

    def send(self, *decisions):
        """Gives the questions that it is asked."""
        self.reply = post(self.client, self.commands, decisions, uids=True)
        self.commands = [one for one in self.commands if one["key"] not in self.reply["landed"]]
        self.clash = next(iter(self.reply["conflicts"]), None)
        return self.clash["questions"] if self.clash else []

    def answer(self, *answers, **more):
        """One for each question of the last reply. Gives the next questions."""
        ids = [question["id"] for question in self.clash["questions"]]
        decision = {name: self.clash[name] for name in ("night", "head", "through")}
        return self.send(decision | {"answers": dict(zip(ids, answers, strict=True))} | more)

    def choose(self, choice):
        """Sends, and answers every question as the button for all rounds does."""
        questions = self.send()
        assert questions
        assert self.answer(*(question["for_all"][choice] for question in questions)) == []
        return questions
