from urllib.parse import quote

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from scoring.models import Change, Ledger, Session, Standing
from tests import factories
from tests.exchange.ledgers import every_row, figures, session_file, start_afresh


def downloaded(client, name, *arguments):
    response = client.get(reverse(name, args=arguments))
    assert response["Content-Disposition"].startswith("attachment")
    return response.getvalue()


def upload(client, name, field, *files):
    uploads = [SimpleUploadedFile(file_name, content) for file_name, content in files]
    return client.post(reverse(name), {field: uploads}).text


def test_the_zip_of_all_sessions_is_taken_back_by_the_import_form(client):
    factories.night()
    factories.start()
    before, archive = figures(), downloaded(client, "export-sessions")
    start_afresh()

    assert "2 nights imported" in upload(client, "data-import", "files", ("all.zip", archive))
    assert figures() == before
    assert Change.objects.last().device == "Tablet"


def test_a_downloaded_backup_is_taken_back_only_by_an_empty_ledger(client):
    factories.night()
    before, file = every_row(), ("b", downloaded(client, "export-backup"))
    assert "has players or sessions" in upload(client, "data-restore", "backup", file)
    start_afresh()

    assert "1 night restored" in upload(client, "data-restore", "backup", file)
    assert every_row() == before


def test_a_session_downloads_under_its_khmer_and_chinese_name(client):
    session = factories.night(name="ចូលឆ្នាំ 新年")

    response = client.get(reverse("export-session", args=[session.pk]))

    assert response["Content-Disposition"].endswith(quote("ចូលឆ្នាំ 新年.json"))
    assert session.uid.encode() in response.getvalue()


def test_a_spreadsheet_downloads(client):
    factories.night()

    assert b"Vuthy,-12,KHR,-6000,-6000\r\n" in downloaded(client, "export-csv", "balances")


@pytest.mark.parametrize("path", ["/data/other.csv", f"/data/sessions/{10**30}.json"])
def test_what_is_not_there_is_not_found(client, path):
    assert client.get(path).status_code == 404


def test_a_refused_file_is_named_as_text_and_nothing_is_stored(client):
    bad = ("<i>.json", session_file(players=["<b>Bo</b>", "<B>BO</B>"]))

    page = upload(client, "data-import", "files", ("good.json", session_file()), bad)

    assert "&lt;i&gt;.json: “&lt;b&gt;Bo&lt;/b&gt;”" in page
    assert not Session.objects.exists()


@pytest.mark.parametrize(
    ("name", "field", "said"),
    [
        ("data-import", "files", "Nothing was imported"),
        ("data-restore", "backup", "Nothing was restored"),
    ],
)
@pytest.mark.parametrize("files", [[], [("a.zip", b"PK\x05\x06")], [("a", b"\x1f\x8b\xff")]])
def test_no_file_or_junk_gets_a_sentence(client, name, field, said, files):
    assert said in upload(client, name, field, *files)


def test_checking_changes_nothing_and_offers_a_repair_that_does(client):
    session = factories.night()
    Standing.objects.update(points=1)

    assert 'id="repair"' in client.post(reverse("data-verify")).text
    assert factories.points(session)["Mei"] == 1

    assert "were rebuilt" in client.post(reverse("data-verify"), {"repair": "1"}).text
    assert factories.points(session)["Mei"] == 5


def test_an_action_that_is_only_visited_leads_back_to_the_page(client):
    assert client.get(reverse("data-verify"), {"repair": "1"}).url == reverse("data")


@pytest.mark.parametrize(
    ("chosen", "status", "kept"), [("Asia/Phnom_Penh", 200, "Asia/Phnom_Penh"), ("../x", 422, "")]
)
def test_the_time_zone_changes_only_to_a_known_one(client, chosen, status, kept):
    assert client.post(reverse("data"), {"time_zone": chosen}).status_code == status
    assert Ledger.load().time_zone == kept
