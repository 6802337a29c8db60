import logging
import re

_SECRET_LINK = re.compile(r"(/(?:pair|watch|key|start|join)/+)[^\s/'\"]+", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class DiscreetFormatter(logging.Formatter):
    """Keeps the secrets in links, and terminal control codes, out of the log."""

    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {message}", "%Y-%m-%d %H:%M:%S%z", style="{")

    def format(self, record: logging.LogRecord) -> str:
        return _CONTROL.sub("?", _SECRET_LINK.sub(r"\1[hidden]", super().format(record)))
