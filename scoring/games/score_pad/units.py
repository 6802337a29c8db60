from scoring.models.records import TermsRecord


def is_in_money(terms: TermsRecord) -> bool:
    """Terms that do not say are from when a stake of one smallest unit stood for money."""
    return bool(terms.rules.get("in_money", terms.stake == 1))
