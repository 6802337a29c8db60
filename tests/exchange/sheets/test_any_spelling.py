"""Random nights, written as people write them, come back the same."""

from collections import Counter
from datetime import date
from decimal import Decimal

from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.models import Standing
from tests.depth import scaled

from .files import as_csv, as_xlsx

NAMES = ["Dara", "Zoë", "វុទ្ធី", "小明", "O'Neil, Jr", "Mei Ling"]
KHMER_DIGITS = str.maketrans("0123456789", "០១២៣៤៥៦៧៨៩")
HEADINGS = [("Date", "Player", "Net"), ("កាលបរិច្ឆេទ", "អ្នកលេង", "លទ្ធផល"), ("日期", "玩家", "输赢")]
DAYS = [
    date.isoformat,
    lambda day: f"{day.year}/{day.month}/{day.day}",
    lambda day: f"{day.day}.{day.month}.{day.year}",
    lambda day: f"{day.day} {day:%b %Y}",
    lambda day: f"{day.year}年{day.month}月{day.day}日",
    lambda day: day.isoformat().translate(KHMER_DIGITS),
]
SIZES = [
    str,
    "{:,}".format,
    lambda size: f"{size:,}".translate(str.maketrans(",.", ".,")),
    lambda size: f"{size:,}".replace(",", "\u00a0"),
    lambda size: str(size).translate(KHMER_DIGITS),
]
MARKS = {"KHR": ["{}", "{}៛", "{} riel", "KHR {}"], "USD": ["{}", "${}", "{} USD"]}
GAINS, LOSSES = ["{}", "+{}", " {} "], ["-{}", "−{}", "({})"]


@st.composite
def rounds(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    amounts = [draw(st.integers(-2_000_000, 2_000_000)) for _ in names[1:]]
    return dict(zip(names, [-sum(amounts), *amounts], strict=True))


NIGHTS = st.dictionaries(
    st.dates(date(2020, 1, 1), date(2025, 12, 31)),
    st.lists(rounds(), min_size=1, max_size=3),
    min_size=1,
    max_size=3,
)


def as_sheet(nights, currency, chance):
    is_wide, is_workbook = chance.random() < 0.5, chance.random() < 0.2
    day_heading, *long_headings = map(chance.choice([str, str.upper]), chance.choice(HEADINGS))

    def cell(amount):
        value = Decimal(amount).scaleb(-2 if currency == "USD" else 0)
        if is_workbook and chance.random() < 0.7:
            return float(value)
        marked = chance.choice(MARKS[currency]).format(chance.choice(SIZES)(abs(value)))
        return chance.choice(LOSSES if amount < 0 else GAINS).format(marked)

    rows = [["Our nights"], []] * chance.randint(0, 1)
    rows.append([day_heading, *(NAMES if is_wide else long_headings)])
    for day, played in nights.items():
        if is_wide:
            lines = [[cell(one[name]) if name in one else None for name in NAMES] for one in played]
        else:
            lines = [[name, cell(amount)] for one in played for name, amount in one.items()]
        written = day if is_workbook else chance.choice(DAYS)(day)
        rows += [[written, *line] for line in lines] + [[]] * chance.randint(0, 1)
    if is_workbook:
        return as_xlsx(Nights=rows)
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16"])
    return as_csv(rows, chance.choice(",;\t"), encoding)


@settings(max_examples=scaled(40))
@given(NIGHTS, st.sampled_from(["KHR", "USD"]), st.randoms(use_true_random=False))
def test_any_nights_in_any_spelling_are_read_back(import_sheet, nights, currency, chance):
    expected = Counter()
    for day, played in nights.items():
        for one in played:
            expected.update({(day, name): amount for name, amount in one.items()})
    with transaction.atomic():
        said = import_sheet(
            as_sheet(nights, currency, chance), f"--currency {currency} --sums rounds"
        )
        stored = Standing.objects.values_list("session__started_at__date", "player__name", "money")
        assert {(day, name): money for day, name, money in stored} == dict(expected), said
        transaction.set_rollback(True)
