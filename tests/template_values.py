"""Notes each value that a template asks for in vain, where Django would show nothing.

A value that is shown must exist. One that is only tested, looped over, or given to `default` or
`yesno` may be left out. It must still be its object's attribute, or a name that something gives.
"""

import re
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from django.http import HttpRequest
from django.template import Context, Engine
from django.template.base import FilterExpression, Variable, VariableDoesNotExist
from django.template.defaultfilters import default, yesno

ROOT = Path(__file__).parent.parent
#: The test that is running fails unless this stays empty. A live server's threads add to it too.
missing = []
_is_optional = ContextVar("is_optional", default=False)


@cache
def names_that_can_be_given():
    """Keys and keywords in the source, and whatever a template names."""

    def found(pattern, *files):
        paths = [path for one in files for path in ROOT.glob(one)]
        matches = re.findall(pattern, "\n".join(path.read_text("utf-8") for path in paths))
        return {name for match in matches for name in re.findall(r"\w+", " ".join(match))}

    in_python = found(r'"(\w+)"[:\]]|(\w+)=', "scoring/**/*.py", "bitledger/**/*.py")
    in_templates = found(r" (\w+)=|as (\w+) %}|{% for ([\w, ]+?) in ", "templates/**/*.html")
    return in_python | in_templates | {"forloop"}


def is_a_mistake(name, owner):
    if not _is_optional.get():
        return True
    if isinstance(owner, Context | dict | HttpRequest):
        return name not in names_that_can_be_given()
    return owner not in (None, "") and not name.isdigit()  # A list may be empty.


def watch(patch):
    resolve, look_up = FilterExpression.resolve, Variable._resolve_lookup

    def resolve_knowing_if_optional(expression, context, ignore_failures=False):
        is_optional = ignore_failures
        for function, _arguments in expression.filters:
            is_optional = is_optional or function in (default, yesno)
        if is_optional == _is_optional.get():
            return resolve(expression, context, ignore_failures)
        token = _is_optional.set(is_optional)
        try:
            return resolve(expression, context, ignore_failures)
        finally:
            _is_optional.reset(token)

    def look_up_and_note(variable, context):
        try:
            return look_up(variable, context)
        except VariableDoesNotExist as failure:
            # Django draws its widgets and error pages with engines of their own.
            page = getattr(context, "template", None)
            if page and page.engine is Engine.get_default() and is_a_mistake(*failure.params):
                missing.append(f"{variable.var}, while drawing {page.name}")
            raise

    patch.setattr(FilterExpression, "resolve", resolve_knowing_if_optional)
    patch.setattr(Variable, "_resolve_lookup", look_up_and_note)


def check():
    found = sorted(set(missing))
    missing.clear()
    if found:
        raise AssertionError("A template asked for what is not there:\n" + "\n".join(found))
