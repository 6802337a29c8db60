"""Pages as rows of words, so that a check outlasts a change of their markup."""

import re
from collections import Counter
from html.parser import HTMLParser

_WORD = re.compile(r"[^\s·/:()]+")
_SHORT = 20
#: Log lines that now say the same in players' words.
_REWORDED = {
    "^(Adjustment .*) Opening balances$": r"Opening balances \1",
    "Every ended session carried to the running tab": "Unpaid nights netted",
    "Carried to the running tab": "Left to settle later",
    r"Session(?= (started|ended|reopened|imported|voided|brought|details))": "Night",
}


class _Elements(HTMLParser):
    def __init__(self, tags):
        super().__init__()
        self.tags, self.found, self._open = tags, [], []

    def handle_starttag(self, tag, attributes):
        if tag in self.tags:
            self.found.append(words := [])
            self._open.append(words)

    def handle_endtag(self, tag):
        if tag in self.tags:
            self._open.pop()

    def handle_data(self, text):
        for words in self._open:
            words += [word.strip(",.") for word in _WORD.findall(text)]


def rows_in(html, *tags):
    """The words of each such element of the page's main part."""
    reader = _Elements(tags)
    reader.feed(html.decode().partition("<main")[2].partition("</main>")[0])
    return [" ".join(words) for words in reader.found]


def says(row, released):
    """Whether a row has the released row's words, in their order. It may have gained others."""
    for was, now in _REWORDED.items():
        released = re.sub(was, now, released)
    words = iter(row.split())
    return all(word in words for word in released.split())


def rows_lost(html, released):
    """The released rows whose words no longer stand together, in any order."""
    short_blocks = [
        row for row in rows_in(html, "div", "p", "button") if len(row.split()) <= _SHORT
    ]
    rows = [Counter(row.split()) for row in rows_in(html, "tr", "li", "article") + short_blocks]
    return [row for row in released if not any(Counter(row.split()) <= now for now in rows)]
