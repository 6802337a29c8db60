"""Spare keys and pairing codes."""

import logging
import re

import pytest
from django.test import Client

from bitledger.circles.entering import entered
from bitledger.logs import DiscreetFormatter
from bitledger.models import Device, Profile
from tests.forms import forms_in

from .ways import scorekeeper_of, slug_in, start


class Organiser:
    def __init__(self, client):
        self.client = client
        self.slug = slug_in(start(client).url)
        self.root = f"/c/{self.slug}/"
        self.key_page = f"{self.root}group/spare-key/"

    def link(self):
        return self.client.get(self.key_page).context["link"]

    def key_form(self):
        return forms_in(self.client.get(self.key_page).text, "spare-key/")[0].fields

    def reminders(self):
        return re.findall(r'id="remind-(.*?)"', self.client.get(f"{self.root}home-ledger/").text)


@pytest.fixture
def organiser(open_server, stranger):
    return Organiser(stranger)


def is_paired(client, root):
    return client.get(f"{root}balances/").status_code == 200


def test_the_spare_key_pairs_a_new_phone_years_later_but_only_on_a_tap(organiser, wait):
    link, phone = organiser.link(), Client()
    wait(days=1000)
    assert phone.get(link).status_code == 200
    assert not is_paired(phone, organiser.root)
    assert phone.post(link).url == organiser.root
    assert phone.get(f"{organiser.root}group/").status_code == 200


def test_only_its_digest_is_stored_and_only_its_maker_sees_it_until_it_is_kept(organiser):
    key = organiser.link().rpartition("/")[2]
    with entered(organiser.slug):
        assert key not in str([*Profile.objects.values(), *Device.objects.values()])
    assert key not in scorekeeper_of(organiser.slug).get(organiser.key_page).text
    link = organiser.link()
    organiser.client.post(organiser.key_page, organiser.key_form() | {"kept": ""})
    assert key not in organiser.client.get(organiser.key_page).text
    assert Client().post(link).status_code == 302


def test_home_reminds_until_each_is_done(organiser, client):
    assert organiser.reminders() == ["spare-key", "home-screen"]
    organiser.client.post(organiser.key_page, organiser.key_form() | {"kept": ""})
    assert organiser.reminders() == ["home-screen"]
    organiser.client.post(f"{organiser.root}group/home-screen/")
    assert organiser.reminders() == []
    assert "remind-" not in client.get("/home-ledger/").text


def test_replacing_it_ends_the_old_one_and_a_second_tap_does_not_end_the_new(organiser):
    old, form = organiser.link(), organiser.key_form()
    organiser.client.post(organiser.key_page, form)
    new = organiser.link()
    organiser.client.post(organiser.key_page, form)
    assert organiser.link() == new != old
    assert "has been replaced" in Client().post(old).text
    assert Client().post(new).status_code == 302


def test_keeping_a_key_that_was_replaced_meanwhile_says_so(organiser):
    form = organiser.key_form()
    scorekeeper_of(organiser.slug).post(organiser.key_page, form)
    reply = organiser.client.post(organiser.key_page, form | {"kept": ""})
    assert "no longer works" in reply.text
    assert "spare-key" in organiser.reminders()


def test_a_key_or_a_code_opens_no_other_circle(organiser, other):
    key = organiser.link().rpartition("/")[2]
    code = organiser.client.post(f"{organiser.root}devices/code/").context["path"][-8:]
    for root in ("/", f"/c/{other}/"):
        phone = Client()
        assert phone.post(f"{root}key/{key}").status_code == 403
        assert phone.get(f"{root}pair/{code}").status_code == 403


@pytest.mark.parametrize("door", ["first page", "own", "another circle's", "paired"])
def test_any_pairing_page_takes_a_circles_code_or_its_pasted_key(organiser, other, door):
    code = organiser.client.post(f"{organiser.root}devices/code/").context["code"]
    root = {"own": organiser.root, "another circle's": f"/c/{other}/"}.get(door, "/")
    phone = scorekeeper_of("") if door == "paired" else Client()
    pasted = f"Friday friends · Spare key\n{organiser.link()} "
    assert organiser.link().endswith(phone.post(f"{root}pair", {"code": pasted}).url)
    phone.post(f"{root}pair", {"code": code.lower().replace("-", " ")}, follow=True)
    assert is_paired(phone, organiser.root)


def test_a_paired_phone_hears_of_a_wrong_code_and_can_join_the_hosts_circle(organiser, client):
    code, door = client.post("/devices/code/").context["code"], f"{organiser.root}pair"
    assert "That code is wrong" in organiser.client.post(door, {"code": code[:-1]}).text
    organiser.client.post(door, {"code": code}, follow=True)
    assert is_paired(organiser.client, "/")


def test_a_pasted_link_never_leads_off_this_server(stranger):
    assert stranger.post("/pair", {"code": "https://example.org/key/abc"}).url == "/key/abc"


@pytest.mark.parametrize("path", ["/c/k7m2x9qp/key/", "/c/k7m2x9qp/watch/", "/start/"])
def test_logs_hide_keys_and_invitations(path):
    record = logging.makeLogRecord({"msg": f"Failed: {path}0123abc"})
    assert DiscreetFormatter().format(record).endswith(f"{path}[hidden]")
