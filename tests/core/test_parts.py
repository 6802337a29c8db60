"""Users' text stays text in the parts that pages are made of."""

import pytest
from django.template import Context, Template

NAME = '"><b>Dara'
ESCAPED = "&quot;&gt;&lt;b&gt;Dara"


@pytest.mark.parametrize(
    ("source", "times"),
    [
        ('{% row "users" name name href=name data_player=name %}', 4),
        ('{% fold "users" name id=name %}{{ name }}{% endfold %}', 3),
        ("{% sheet name %}{{ name }}{% endsheet %}", 2),
        ("{% form_sheet name name %}{% endform_sheet %}", 3),
        ("{% text as kept %}{{ name }}{% endtext %}{% sheet kept %}{% endsheet %}", 1),
    ],
)
def test_a_name_is_escaped_once_wherever_it_goes(rf, source, times):
    drawn = Template(source).render(Context({"name": NAME, "request": rf.get("/")}))
    assert drawn.count(ESCAPED) == drawn.count("Dara") == times
