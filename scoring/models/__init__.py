"""The ledger's tables. Facts are stored; anything marked "derived" can be rebuilt from them."""

from .changes import Change
from .ledger import Ledger
from .money import Balance, Entry, Movement, PaymentQR, Plan, PlanLine, Tab
from .play import Declaration, Round, Session, Standing
from .players import Player

__all__ = [
    "Balance",
    "Change",
    "Declaration",
    "Entry",
    "Ledger",
    "Movement",
    "PaymentQR",
    "Plan",
    "PlanLine",
    "Player",
    "Round",
    "Session",
    "Standing",
    "Tab",
]
