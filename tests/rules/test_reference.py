import doctest
import re
from pathlib import Path

from scoring import rules

REFERENCE = Path(__file__).parents[2] / "docs" / "engine.md"


def test_the_example_in_the_reference_runs_as_shown():
    results = doctest.testfile(str(REFERENCE), module_relative=False, encoding="utf-8")
    assert results.attempted
    assert not results.failed


def test_the_reference_covers_exactly_the_public_names():
    text = REFERENCE.read_text(encoding="utf-8")
    assert {"Refusal", *re.findall(r"^\| `(\w+)", text, re.MULTILINE)} == set(rules.__all__)
