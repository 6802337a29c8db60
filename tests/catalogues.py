"""`make messages`: brings the catalogues up to date with the source, without GNU gettext."""

import ast
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).parent.parent
LOCALES = ROOT / "scoring" / "locale"
SOURCES = ["bitledger/**/*.py", "scoring/**/*.py", "templates/**/*.html"]
MARKER = re.compile(r"_|(?P<plural>n)?(?P<context>p)?gettext(_lazy|_noop)?")
#: `templatize` leaves a template's strings as calls, and blanks out the rest.
TEMPLATE_CALL = re.compile(r"""\w+\((?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^'")])*\)""")
HEADER = """\
# Bitledger in {language}.
# These translations are machine-made and await a native speaker: see docs/translating.md.
msgid ""
msgstr ""
"Project-Id-Version: Bitledger\\n"
"Language: {locale}\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"Plural-Forms: {plural_forms}\\n"

"""


def locales() -> list[str]:
    """Each has a folder in `scoring/locale`."""
    return sorted(folder.name for folder in LOCALES.iterdir() if folder.is_dir())


def path_of(locale: str) -> Path:
    return LOCALES / locale / "LC_MESSAGES" / "django.po"


def read(locale: str) -> Catalog:
    if not path_of(locale).exists():
        return Catalog(locale)
    with path_of(locale).open("rb") as file:
        return read_po(file, abort_invalid=True)


def source_messages() -> Catalog:
    """Every marked string, by the first file that has it and then in alphabetical order."""
    found = Catalog()
    for file in sorted(file for pattern in SOURCES for file in ROOT.glob(pattern)):
        place = [(file.relative_to(ROOT).as_posix(), None)]
        for forms, context in sorted(_marked_in(file)):
            text = tuple(forms) if len(forms) > 1 else forms[0]
            found.add(text, locations=place, context=context or None)
    return found


def merged(source: Catalog, old: Catalog) -> Catalog:
    """The source's messages, each with what `old` has for exactly that English."""
    new = Catalog(old.locale)
    for message in filter(lambda message: message.id, source):
        entry = new[message.id] = message.clone()
        known = old.get(message.id, message.context)
        if known and known.id == message.id:
            entry.string, entry.user_comments = known.string, known.user_comments
            entry.flags |= known.flags & {"fuzzy"}
        elif message.pluralizable:
            entry.string = ("",) * new.num_plurals
    return new


def forms_of(text: str | Sequence[str] | None) -> Sequence[str]:
    """A message's English or its translation, which has several forms if it has a plural."""
    return text if isinstance(text, tuple | list) else [text or ""]


def is_translated(message: Message) -> bool:
    return all(form.strip() for form in forms_of(message.string)) and not message.fuzzy


def written(catalogue: Catalog) -> str:
    """With a header of our own, because Babel's has dates that change and made-up names."""
    body = io.BytesIO()
    write_po(body, catalogue, width=0, omit_header=True, include_lineno=False)
    header = HEADER.format(
        language=Locale.parse(catalogue.locale).english_name,
        locale=catalogue.locale,
        plural_forms=catalogue.plural_forms,
    )
    return header + body.getvalue().decode().rstrip() + "\n"


def _marked_in(file: Path) -> Iterator[tuple[list[str], str]]:
    """Each string's singular and any plural, and its context.

    Babel's extractor is not used, because what it finds in an f-string depends on the Python.
    """
    code = file.read_text(encoding="utf-8")
    if file.suffix == ".html":
        code = "\n".join(TEMPLATE_CALL.findall(templatize(code)))
    for call in ast.walk(ast.parse(code)):
        match call:
            case ast.Call(
                func=ast.Name(name) | ast.Attribute(attr=name), args=[ast.Constant(), *_]
            ):
                if marker := MARKER.fullmatch(name):
                    texts = (ast.literal_eval(argument) for argument in call.args)
                    context = next(texts) if marker["context"] else ""
                    yield [next(texts), next(texts)] if marker["plural"] else [next(texts)], context


def main() -> None:
    source = source_messages()
    for locale in locales():
        catalogue, path = merged(source, read(locale)), path_of(locale)
        path.parent.mkdir(exist_ok=True)
        path.write_text(written(catalogue), encoding="utf-8", newline="\n")
        waiting = [one.id for one in catalogue if one.id and not is_translated(one)]
        print(f"{path.relative_to(ROOT)}: {len(waiting)} of {len(catalogue)} to translate")
        for text in waiting:
            print(f"  {text!r}")


if __name__ == "__main__":
    main()
