"""Players' own phones, and what their pages offer."""

from html.parser import HTMLParser

from django.conf import settings
from django.test import Client

from bitledger.access import devices
from tests.factories import player
from tests.forms import forms_in
from tests.pages import page


def phone_of(name):
    phone = Client()
    phone.device, phone.secret = devices.admit(player=player(name))
    phone.cookies[settings.DEVICE_COOKIE_NAME] = phone.secret
    return phone


def form_on(client, action_ends, route="me", *args):
    """The first such form, as a function that posts it as it was drawn."""
    form = forms_in(page(client, route, *args), action_ends)[0]

    def post(action=form.action, **fields):
        return client.post(action, form.fields | fields, headers={"HX-Request": "true"})

    return post


class Controls(HTMLParser):
    """The method and the address of everything on a page that asks the server for something."""

    def __init__(self, html):
        super().__init__()
        self.found = set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        methods = {"hx-get": "GET", "hx-post": "POST", "formaction": "POST"}
        methods |= {"a": {"href": "GET"}, "img": {"src": "GET"}}.get(tag, {})
        methods |= {"action": given.get("method", "get").upper()}
        self.found |= {(method, given[name]) for name, method in methods.items() if given.get(name)}
