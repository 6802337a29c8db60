"""Importing on the Your data page."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from scoring.models import Change, Player, SheetImport
from tests.exchange.ledgers import session_file

from .ledger import nights, owed, won
from .test_examples import AMBIGUOUS, LONG, SPLITWISE, UNBALANCED, WIDE, WIDE_RESULT


def paste(client, text):
    return client.post(reverse("data-import"), {"pasted": text}).url


def preview(client, address, **answers):
    """The preview's page, and the fields that its Import button would post."""
    page = client.post(f"{address}?preview", answers).text
    previewed = re.search(r'name="previewed" value="(\w+)"', page)
    return page, answers | {"previewed": previewed[1] if previewed else ""}


def test_nothing_is_stored_until_what_was_previewed_is_confirmed(client):
    address = paste(client, WIDE)
    assert "does not name its currency" in client.get(address).text
    page, fields = preview(client, address, currency="KHR")
    assert "+10,000" in page
    assert not Player.objects.exists()

    assert "has changed since" in client.post(address, fields | {"owed": "yes"}).text
    assert not Player.objects.exists()

    results = [client.post(address, fields, follow=True).text for _tap in range(2)]
    assert all("Pasted cells was imported" in result for result in results)
    assert (won(), owed(), len(nights())) == (WIDE_RESULT, {}, 2)
    assert set(Change.objects.values_list("device", flat=True)) == {"Tablet"}
    assert "was imported" in client.get(address, follow=True).text


def test_a_preview_that_is_gone_or_overtaken_says_so(client, import_sheet):
    assert "has expired" in client.get(reverse("import-sheet", args=["old"]), follow=True).text
    address = paste(client, WIDE)
    _page, fields = preview(client, address, currency="KHR")
    import_sheet(WIDE, "--currency KHR --game Poker")

    page = client.post(address, fields).text

    assert "has changed since" in page
    assert "Nothing new to import" in page
    assert client.get(address).context["form"]["game"].value() == "Poker"


def test_only_what_the_sheet_leaves_open_is_asked(client):
    def asked(text):
        return list(client.get(paste(client, text)).context["form"].questions())

    assert [one.name for one in asked(AMBIGUOUS)] == [
        "currency",
        "order",
        "game",
        "owed",
        "per_point",
    ]
    assert asked(LONG)[0].value() == "USD"
    assert asked(SPLITWISE) == []


def test_an_unbalanced_row_holds_up_the_import_until_it_is_left_out(client):
    address = paste(client, UNBALANCED)
    page, _fields = preview(client, address, currency="KHR")
    assert "Row 3 is 1,000\xa0៛ over." in page
    assert 'id="confirm"' not in page

    client.post(address, preview(client, address, currency="KHR", difference="skip")[1])

    assert nights() == [("2025-02-01", 1)]


def test_two_spellings_in_one_sheet_can_be_made_one_player(client):
    address = paste(client, "Date,Player,Net\n2025-01-04,Sophea,5\n,Sophia,2\n,Mei,-7")
    assert 'value="Sophea" data-fills="id_name-sophia"' in client.get(address).text
    answers = {"currency": "KHR", "name-sophia": "sophea"}
    client.post(address, preview(client, address, **answers)[1])
    assert won() == {"Sophea": 7, "Mei": -7}


def test_a_refusal_is_in_the_readers_language_and_keeps_what_was_pasted(client):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "zh-hans"
    page, _fields = preview(client, paste(client, "Date,A,B\n2569-01-04,5,-5"), currency="KHR")
    assert "第 2 行，A (Date) 列：2569 像是佛历年份" in page
    refused = client.post(reverse("data-import"), {"pasted": "Item,<b>Price</b>"}).text
    assert "Item,&lt;b&gt;Price&lt;/b&gt;</textarea>" in refused


def test_the_ledgers_own_csv_is_told_what_it_is(client, import_sheet):
    import_sheet(WIDE)
    own = client.get(reverse("export-csv", args=["balances"])).getvalue()
    page = client.post(reverse("data-import"), {"files": SimpleUploadedFile("b.csv", own)}).text
    assert "b.csv: This is one of Bitledger’s own CSV exports" in page


def test_session_files_do_not_slip_in_beside_a_preview(client):
    upload = {"files": SimpleUploadedFile("night.txt", session_file()), "pasted": WIDE}
    assert "in separate goes" in client.post(reverse("data-import"), upload).text
    assert nights() == []


def test_an_import_is_taken_back_from_the_page(client, import_sheet):
    import_sheet(WIDE)
    address = reverse("take-back-import", args=[SheetImport.objects.get().pk])
    assert address in client.get(reverse("data")).text

    result = client.get(client.post(address)["HX-Redirect"]).text

    assert "sheet.csv was taken back" in result
    assert (nights(), owed()) == ([], {})
    assert address not in result
