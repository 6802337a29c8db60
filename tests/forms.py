"""Forms as a browser reads them from a page, and as it sends them."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import quote

BOUNDARY = "BoUnDaRy"
MULTIPART = f"multipart/form-data; boundary={BOUNDARY}"


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass
class Form:
    action: str
    #: Its `data-write`, which names the tap.
    label: str
    #: What it sends if nothing is touched, with a list of values for each name.
    fields: dict = field(default_factory=dict)


class _FormReader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._fields, self._select = [], {}, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append(Form(given.get("action", ""), given.get("data-write", "")))
            self._fields = self.forms[-1].fields
        elif tag == "select":
            self._select = given.get("name")
        elif tag == "option" and "selected" in given:
            self._fields[self._select] = [given["value"]]
        elif tag == "input" and "name" in given:
            is_choice = given.get("type") in ("checkbox", "radio")
            if "checked" in given or not is_choice:
                value = given.get("value", "on" if is_choice else "")
                self._fields.setdefault(given["name"], []).append(value)

    def handle_endtag(self, tag):
        if tag == "form":
            self._fields = {}


def forms_in(html, action_ends=""):
    reader = _FormReader()
    reader.feed(html)
    return [form for form in reader.forms if form.action.endswith(action_ends)]


def as_bytes(value):
    return str(value).encode(errors="surrogatepass")


def pairs(fields):
    for name, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            yield name, value


def multipart(fields):
    parts = []
    for name, value in pairs(fields):
        is_file = isinstance(value, Upload)
        file = f"; filename*=utf-8''{quote(as_bytes(value.name))}" if is_file else ""
        head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"{file}\r\n\r\n'
        parts += [head.encode(), value.content if is_file else as_bytes(value), b"\r\n"]
    return b"".join([*parts, f"--{BOUNDARY}--\r\n".encode()])
