"""Scripts and style sheets keep to iOS 15.4, Chrome 105 and Firefox 121.

No such browser can be run here, so this looks for the newer features that are easy to reach for.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = ["bitledger/static", "scoring/static", "templates"]
TOO_NEW = {
    "css": {
        "container queries: iOS 16": r"@container|\dcq[a-z]+\b",
        "dvh: Chrome 108; use --screen-height": r"^(?!@supports).*\d[dsl]v[hw]\b",
        "nesting: iOS 16.5": r"^\s*&|[{;]\s*&",
        "colour functions: iOS 16.2": r"color-mix\(|light-dark\(|okl(ch|ab)\(",
        "ranges in media queries: iOS 16.4": r"@media[^{]*[<>]",
        "subgrid: Chrome 117": r"subgrid",
        "newer at-rules": r"@(property|scope|starting-style)",
        "the text-decoration shorthand: Safari 26.2": r"text-decoration: [a-z-]+ [a-z]",
        "content with no plain one before it: iOS 17.4": r'(?<!");\s*content: "[^"]*" /',
    },
    "js": {
        "lookbehind: iOS 16.4": r"\(\?<[=!]",
        "copying array methods: iOS 16": r"\.(toSorted|toReversed|toSpliced|with)\(",
        "newer static methods": r"\.(groupBy|withResolvers|fromAsync|canParse)\(|AbortSignal\.",
        "newer DOM methods": r"\.(roundRect|requestSubmit|checkVisibility|showPopover)\(",
        "https only": r"randomUUID|navigator\.(clipboard|locks|share|storage)\.",
    },
    "html": {"import maps and popovers: iOS 16.4 and 17": r"importmap|\spopover"},
}


@pytest.mark.parametrize("suffix", TOO_NEW)
def test_no_file_needs_a_newer_browser(suffix):
    paths = [path for folder in FOLDERS for path in (ROOT / folder).rglob(f"*.{suffix}")]
    paths = [path for path in paths if path.parent.name != "built"]  # Their sources are read.
    found = [
        f"{path.name}: {feature}"
        for path in paths
        for feature, pattern in TOO_NEW[suffix].items()
        if re.search(pattern, path.read_text(encoding="utf-8"), re.MULTILINE)
    ]
    assert paths
    assert not found
