import pytest
from django.template import Context, Template

from scoring.models import Player
from tests import template_values


def draw(source):
    Template(source).render(Context({"player": Player(1, name="Dara"), "session": None}))


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("{{ plaeyr }}", "plaeyr"),
        ("{{ player.nmae|upper }}", "player.nmae"),
        ("{{ currency }}", "currency"),
        ("{{ session.name }}", "session.name"),
        ("{% avatar player ohters %}", "ohters"),
        ("{% with who=plaeyr %}{% endwith %}", "plaeyr"),
        ("{% if plaeyr %}{% endif %}", "plaeyr"),
        ("{% if player and player.nmae == 'Dara' %}{% endif %}", "player.nmae"),
        ("{% for one in plaeyrs %}{% endfor %}", "plaeyrs"),
        ("{{ plaeyr|default:'nobody' }}", "plaeyr"),
    ],
)
def test_a_misspelt_or_forgotten_value_fails_the_test(source, value):
    draw(source)
    with pytest.raises(AssertionError, match=f"\n{value}, while drawing"):
        template_values.check()


def test_a_value_that_some_pages_leave_out_may_be_asked_about():
    draw("{% if currency or session.name %}{% endif %}{{ currency|default:player.name }}")
    assert template_values.missing == []
