"""Installs a wheel, and the last commit from git, outside the checkout, and plays on each."""

import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests.processes import Visitor, serving  # noqa: E402
from tests.stress.table import Table  # noqa: E402
from tests.stress.tablet import Tablet  # noqa: E402

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
LETTERS = {"km": "[\u1780-\u17b3]", "zh-hans": "[\u4e00-\u9fff]"}


def build_wheel(folder):
    """From the source archive, which so gets checked too."""
    sdist = [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder]
    subprocess.run(sdist, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    wheel = [*PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", folder]
    subprocess.run([*wheel, next(folder.glob("*.tar.gz"))], check=True)
    return next(folder.glob("*.whl"))


def install(source, folder):
    """In place of any earlier install, whose dependencies are kept."""
    pip = [*PIP, "--python", folder / "bin/python"]
    if folder.exists():
        subprocess.run([*pip, "uninstall", "--yes", "bitledger"], check=True)
    else:
        venv.create(folder)
    subprocess.run([*pip, "install", "--no-compile", source], check=True)
    return folder / "bin/bitledger"


def check_files(tablet, page):
    files = set(re.findall(r'"(/static/[^"]+)"', page))
    assert {".css", ".js", ".svg"} <= {Path(file).suffix for file in files}, files
    styles = {file: tablet.read(file).text for file in files if file.endswith(".css")}
    assert any(".seat" in style for style in styles.values())
    for file, style in styles.items():
        fonts = re.findall(r'url\("?([^")]+\.woff2)', style)
        files |= {f"{Path(file).parent}/{font}" for font in fonts}
    assert any(file.endswith(".woff2") for file in files), files
    for file in files:
        assert tablet.read(file).body, file
        if file.endswith((".css", ".js")):
            packed = tablet.get(file, {"Accept-Encoding": "gzip"})
            assert packed.headers["Content-Encoding"] == "gzip", file


def check_translations(tablet, path):
    for language, letters in LETTERS.items():
        page = tablet.get(path, {"Accept-Language": language}).text
        undo_button = re.search(r'id="undo".*?</button>', page, re.DOTALL)[0]
        assert re.search(letters, undo_button), undo_button


def play(program, home):
    with serving(home, program=[program]) as server:
        table = Table(tablet := Tablet(server))
        path = f"{table.path}table/"
        assert Visitor(server.origin).get(path).status == 403
        tablet.deliver(table.win(0, "Mei", 3))
        rounds = f"{table.path}?tab=rounds"
        assert ">+9<" in tablet.read(rounds).text
        table.audit(tablet)
        check_files(tablet, tablet.read(path).text)
        check_translations(tablet, rounds)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, source in {"wheel": build_wheel(folder), "git": f"git+{ROOT.as_uri()}"}.items():
            play(install(source, folder / "venv"), folder / f"{kind}-home")
            print(f"Installed from {kind}: it serves a styled, translated table and records a win.")


if __name__ == "__main__":
    main()
