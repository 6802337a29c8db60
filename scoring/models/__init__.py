"""The ledger's tables. Facts are stored; anything marked "derived" can be rebuilt from them."""

from .changes import Change
from .claims import Claim, Enquiry
from .imports import ImportedPart, SheetImport
from .ledger import Ledger
from .money import (
    Balance,
    CashStep,
    Entry,
    MoneyLink,
    Movement,
    PaymentQR,
    Plan,
    PlanLine,
    Presence,
    Tab,
)
from .play import Declaration, Gathering, Incident, Round, Session
from .players import Player
from .terms import Terms
from .totals import Score, Standing

__all__ = [
    "Balance",
    "CashStep",
    "Change",
    "Claim",
    "Declaration",
    "Enquiry",
    "Entry",
    "Gathering",
    "ImportedPart",
    "Incident",
    "Ledger",
    "MoneyLink",
    "Movement",
    "PaymentQR",
    "Plan",
    "PlanLine",
    "Player",
    "Presence",
    "Round",
    "Score",
    "Session",
    "SheetImport",
    "Standing",
    "Tab",
    "Terms",
]
