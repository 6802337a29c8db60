"""Builds the wheel, installs it outside the checkout, and uses it as a browser would."""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests.processes import Visitor, serving  # noqa: E402


def install(folder):
    # The wheel is built from the source archive, which so gets checked too.
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder],
        cwd=ROOT,
        check=True,
    )
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    archive = next(folder.glob("*.tar.gz"))
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, archive], check=True
    )
    venv.create(folder / "venv")
    python = folder / "venv/bin/python"
    subprocess.run([*pip, "--python", python, "install", next(folder.glob("*.whl"))], check=True)
    return folder / "venv/bin/bitledger"


def check_style_and_scripts(visitor, page):
    files = re.findall(r'"(/static/[^"]+)"', page)
    assert {".css", ".js", ".svg"} <= {Path(file).suffix for file in files}, files
    for file in files:
        assert visitor.get(file).status == 200, file


def check_translations(visitor):
    english = re.search("<h1>.*</h1>", visitor.get("/devices/").text)[0]
    for catalogue in ROOT.glob("scoring/locale/*/LC_MESSAGES/django.po"):
        language = catalogue.parts[-3].replace("_", "-")
        assert english not in visitor.get("/devices/", {"Accept-Language": language}).text, language


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with serving(folder / "home", program=[install(folder)]) as server:
            visitor = Visitor(server.origin)
            assert visitor.get("/devices/").status == 403
            visitor.get(server.link)
            page = visitor.get("/devices/")
            assert page.status == 200
            check_style_and_scripts(visitor, page.text)
            check_translations(visitor)
    print("The wheel works.")


if __name__ == "__main__":
    main()
