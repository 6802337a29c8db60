"""Sending to the chat."""


def screens(full):
    return [
        ("share", full.settle, "#share"),
        ("tab-link", full.running, "#share", "#share-link"),
    ]
