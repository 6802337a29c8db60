"""The catalogues are whole, and what is built from them reads properly in each language."""

import inspect
import re
from datetime import UTC, date, datetime
from importlib import import_module
from pkgutil import walk_packages
from zoneinfo import ZoneInfo

import pytest
from babel.messages import Catalog
from django import forms
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import translation

import scoring
from scoring.base.refusals import Refusal
from scoring.exchange.sheets.guessing import find_table
from scoring.formatting.dates import day
from scoring.formatting.language import translated
from scoring.formatting.names import listed
from scoring.formatting.numbers import dollars_and_riel, signed_money
from scoring.learn.forms import HandEntryForm
from scoring.models import Session
from scoring.models.records import RoundRecord
from scoring.rules import HouseRules, Round, Win, score_round
from tests import catalogues, factories
from tests.catalogues import forms_of
from tests.processes import run

LANGUAGES = [code for code, _name in settings.LANGUAGES if code != "en"]
PLACEHOLDER = re.compile(r"%\(\w+\)s|%%|</?\w+>")
JUNK = ["", " ", "x", "\0", "-1", "1.5", "9" * 30, "x" * 999, "0001-01-01"]

in_each_language = pytest.mark.parametrize("language", LANGUAGES)


def messages_in(language):
    return [one for one in catalogues.read(translation.to_locale(language)) if one.id]


def is_broken(message):
    """Whether it would lose a value, crash when filled in, or break the page's markup."""
    english = forms_of(message.id)[-1]
    return any(
        set(PLACEHOLDER.findall(form)) != set(PLACEHOLDER.findall(english))
        # Templates do not escape translations, and put some inside quoted attributes.
        or any(sign in PLACEHOLDER.sub("", form) and sign not in english for sign in '<>"')
        or "%" in PLACEHOLDER.sub("", form)
        for form in forms_of(message.string)
    )


def one_message(text, translated, **options):
    catalogue = Catalog("km")
    catalogue.add(text, translated, **options)
    return catalogue


def test_every_language_on_offer_has_a_catalogue():
    assert catalogues.locales() == sorted(map(translation.to_locale, LANGUAGES))


@in_each_language
def test_the_catalogue_is_up_to_date_with_the_source(language):
    in_source = {(one.context, one.id) for one in catalogues.source_messages() if one.id}
    in_catalogue = {(one.context, one.id) for one in messages_in(language)}
    assert in_catalogue == in_source, "Run: make messages"


@in_each_language
def test_no_translation_is_empty_or_fuzzy(language):
    assert [one.id for one in messages_in(language) if not catalogues.is_translated(one)] == []


@in_each_language
def test_every_translation_keeps_its_placeholders(language):
    assert [one.id for one in messages_in(language) if is_broken(one)] == []


@pytest.mark.parametrize(
    "translated",
    ["ជុំ", "%(count)s", "%(number)", "%(number)d", "%(number)s 5%", '"%(number)s"', "<%(number)s"],
)
def test_a_broken_placeholder_is_noticed(translated):
    assert is_broken(one_message("Round %(number)s", translated)["Round %(number)s"])


def test_merging_keeps_exact_translations_and_guesses_nothing():
    old = one_message("Save", "រក្សាទុក", flags=["fuzzy"], user_comments=["Too long?"])
    old.add("Round voided", "មោឃៈ")
    source = one_message("Save", "")
    source.add("Round voided.", "")
    new = catalogues.merged(source, old)
    kept = [(one.id, one.string, one.fuzzy, one.user_comments) for one in new if one.id]
    assert kept == [("Save", "រក្សាទុក", True, ["Too long?"]), ("Round voided.", "", False, [])]
    assert not any(catalogues.is_translated(one) for one in new if one.id)


@in_each_language
def test_what_django_serves_is_our_translation_even_where_it_has_its_own(language):
    def served(message):
        context = [message.context] if message.context else []
        if message.pluralizable:
            look_up = translation.npgettext if context else translation.ngettext
            return look_up(*context, *message.id, 2)
        return (translation.pgettext if context else translation.gettext)(*context, message.id)

    with translation.override(language):
        differing = [
            one.id for one in messages_in(language) if served(one) not in forms_of(one.string)
        ]
    assert differing == [], "Compile the catalogues: make dev"


@pytest.mark.parametrize(
    ("language", "explanation", "refusal"),
    [
        (
            "km",
            "ក្រហម 4, ចាប់បានខ្លួនឯង ×2 = 8, ពី 2 នាក់ = +16",
            "Bo មិនបានអង្គុយលេងទេ ដូច្នេះមិនអាចឈ្នះបាន។",
        ),
        ("zh-hans", "4 张红牌，自摸 ×2 = 8，2 家付 = +16", "Bo没有入座，不能胡牌。"),
    ],
)
def test_the_engine_explains_and_refuses_in_the_readers_language(language, explanation, refusal):
    def won_by(name):
        played = Round(("Dara", "Mei", "Vuthy"), "Dara", (Win(name, 4, self_drawn=True),))
        return score_round(HouseRules.preset("classic"), played)

    with translation.override(language):
        assert translated(won_by("Mei").payouts[0].explanation) == explanation
        with pytest.raises(Refusal) as refused:
            won_by("Bo")
        assert translated(refused.value.message) == refusal
        assert str(refused.value) == "Bo is not seated, and cannot win."


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", ["Mar 14, 2026", "A and B", "A, B, and C", "−$1,234.50", "$1 + 2,000 ៛"]),
        ("km", ["14 មីនា 2026", "A និង B", "A, B និង C", "−1,234.50$", "1$ + 2,000 ៛"]),
        ("zh-hans", ["2026年3月14日", "A和B", "A、B和C", "−US$1,234.50", "US$1 + 2,000 ៛"]),
    ],
)
def test_dates_lists_and_money_are_written_as_the_language_does(language, written):
    with translation.override(language):
        assert written == [
            day(date(2026, 3, 14), ZoneInfo("UTC")),
            listed("AB"),
            listed("ABC"),
            signed_money(-123450, "USD"),
            dollars_and_riel((100, 2000)).replace("\u00a0", " "),
        ]


def test_a_list_leaves_its_names_as_they_were_typed():
    with translation.override("km"):
        assert listed(["សុខ\u200bា", "{0}"]) == "សុខ\u200bា និង {0}"


@pytest.mark.parametrize(
    ("language", "heading", "transfer"),
    [
        ("km", "14 មីនា 2026 · 1 ជុំ · មួយពិន្ទុ 500 ៛", "Dara បង់ឱ្យ Mei · 1,000 ៛"),
        ("zh-hans", "2026年3月14日 · 1 轮 · 每分 500 ៛", "Dara付给Mei · 1,000 ៛"),
    ],
)
def test_the_shared_result_is_in_the_readers_language(client, language, heading, transfer):
    session = factories.night()
    Session.objects.update(started_at=datetime(2026, 3, 14, 12, tzinfo=UTC))
    address = reverse("share-session", args=[session.pk])
    text = client.get(address, headers={"Accept-Language": language}).text.replace("\u00a0", " ")
    assert f"{heading}\nSophea +9 (+4,500 ៛)\n" in text
    assert transfer in text


def every_field():
    """Of real forms, since some add fields as they are made."""
    session = factories.night()
    needs = {
        "tables": [find_table(b"Date,A,B\n1/2/2025,1,-1")],
        "session": session,
        "tab": session.tab,
        "zone": ZoneInfo("UTC"),
        "spare": factories.player("Dara"),
        "record": RoundRecord(factories.terms(), tuple(session.roster), session.roster[0]),
        "terms": factories.terms(),
        "currency": "KHR",
        "players": [factories.player("Dara")],
        "index": 0,
        "round_form": None,
    }
    for module in walk_packages(scoring.__path__, "scoring."):
        if not module.name.endswith((".forms", ".correction")) and ".forms." not in module.name:
            continue
        for _name, kind in inspect.getmembers(import_module(module.name), inspect.isclass):
            # A HandEntryForm's own fields are hidden, and its view never shows their errors.
            if issubclass(kind, forms.BaseForm) and kind is not HandEntryForm:
                wanted = {
                    name for base in kind.__mro__ for name in inspect.signature(base).parameters
                }
                form = kind(**{name: needs[name] for name in needs.keys() & wanted})
                yield from ((f"{kind.__name__}.{name}", one) for name, one in form.fields.items())


def errors_of(field):
    """What the field says to junk, before its values are filled in."""
    is_upload = isinstance(field, forms.FileField)
    takes_list = isinstance(field.widget, forms.SelectMultiple | forms.CheckboxSelectMultiple)
    uploads = [None, "x", SimpleUploadedFile("empty.png", b"")]
    for junk in uploads if is_upload else JUNK:
        try:
            field.clean([junk] if takes_list and junk else junk)
        except forms.ValidationError as refused:
            yield from (str(error.message) for error in refused.error_list)
    unreachable = {"max_length", "contradiction"} | (set() if field.required else {"required"})
    yield from (str(text) for code, text in field.error_messages.items() if code not in unreachable)


@in_each_language
def test_no_form_shows_one_of_djangos_own_messages(language):
    ours = [
        re.compile(".*".join(map(re.escape, PLACEHOLDER.split(one.string))))
        for one in messages_in(language)
        if not one.pluralizable and one.id.endswith(".")
    ]
    with translation.override(language):
        said = {error: name for name, field in every_field() for error in errors_of(field)}
    assert len(said) > 10
    assert {
        error: name for error, name in said.items() if not any(one.fullmatch(error) for one in ours)
    } == {}


@pytest.mark.parametrize("locale", ["km_KH.UTF-8", "zh_CN.UTF-8"])
def test_the_command_line_stays_english(tmp_path, locale):
    variables = dict.fromkeys(("LANG", "LANGUAGE", "LC_ALL"), locale)
    empty = tmp_path / "night.json"
    empty.touch()
    assert "The file is empty." in run(tmp_path / "home", "score", empty, **variables).stderr
