"""The build hook. Run by itself, it only compiles the translations."""

from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent


def compile_catalogues() -> None:
    """With Babel, so that nobody needs GNU gettext to install."""
    for source in ROOT.glob("scoring/locale/*/LC_MESSAGES/*.po"):
        with source.open("rb") as po:
            catalogue = read_po(po, abort_invalid=True)
        with source.with_suffix(".mo").open("wb") as mo:
            write_mo(mo, catalogue)


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compile_catalogues()
        build_data["artifacts"].append("*.mo")
        if version != "editable":
            build_data["force_include"]["templates"] = "bitledger/templates"


if __name__ == "__main__":
    compile_catalogues()
