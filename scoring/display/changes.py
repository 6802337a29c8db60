from scoring.models import Change


def describe(change: Change) -> str:
    return str(change.kind)
