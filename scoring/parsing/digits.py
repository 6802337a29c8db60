import unicodedata

from scoring.base.names import without_zero_width


def plain(text: str) -> str:
    """Trimmed, with every script's digits, separators and spaces as ASCII."""
    if not text.isascii():
        text = "".join(
            # NFKC would turn ² and ½ into digits, and so into another number.
            "?" if unicodedata.category(char) == "No" else str(unicodedata.decimal(char, char))
            for char in without_zero_width(text)
        )
        text = unicodedata.normalize("NFKC", text).replace("。", ".").replace("’", "'")
    return " ".join(text.split())
