# `make run` and `make test` need only Python 3.11 or later. Everything is installed in .venv.

NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
# More than there are cores, since the tests in a browser spend much of their time waiting.
WORKERS ?= $(shell $(BIN)/python -c 'import os; print(min(os.cpu_count() + 1, 8))')
PYTEST = $(BIN)/python -m pytest --numprocesses $(WORKERS) --dist worksteal
CATALOGUES := $(patsubst %.po,%.mo,$(wildcard scoring/locale/*/LC_MESSAGES/*.po))
STATIC_FILES := $(shell find bitledger/static scoring/static -type f)
BUILT := $(CATALOGUES) .venv/static.compressed
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --generate-hashes \
	--no-annotate --custom-compile-command "make lock" --group build

# The tests start the program many times, and each start would compile all of it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick sweep webkit check assets format bench stress pictures messages dev lock clean

run: .venv/run.installed $(BUILT)  ## Serve the app. Options: make run ARGS="--port 8080"
	@$(BIN)/python -m bitledger serve $(ARGS)

test: dev  ## Run the tests. Some of them: make test ARGS="tests/rules"
	$(PYTEST) -m "not sweep" $(ARGS)

quick: dev  ## For everyday use: no browser, nothing marked slow, and smaller random samples.
	DEPTH=1 $(PYTEST) -m "not (browser or slow)" $(ARGS)

sweep: dev  ## Check every screen's accessibility and fit, in each language and size.
	$(PYTEST) -m sweep tests/browser $(ARGS)

webkit: dev  ## Play one night in WebKit. It needs the packages that docs/device.md names.
	WEBKIT=1 xvfb-run -a dbus-run-session $(BIN)/python -m pytest tests/browser/test_webkit.py

check: dev node_modules/installed  ## Style, types, bundles, layers and migrations. Needs Node.
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc
	node build_assets.mjs --check
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

assets: node_modules/installed  ## After changing a script, a style sheet or an icon. Needs Node.
	node build_assets.mjs

format: dev node_modules/installed
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	node_modules/.bin/biome check --write

bench: dev  ## Measure speed over real HTTP.
	$(BIN)/python -m tests.bench $(ARGS)

stress: dev  ## Kill the server, race clients and break the database.
	$(BIN)/python -m tests.stress $(ARGS)

pictures: dev  ## Retake the pictures in docs/.
	$(BIN)/python -m django shell --settings tests.settings --no-imports -c "from tests import pictures; pictures.main()"

messages: dev  ## Bring the catalogues up to date with the source.
	$(BIN)/python -m tests.catalogues

dev: .venv/dev.installed $(BUILT)  ## Only set up, with the tools for development.

lock:  ## After changing dependencies; needs uv. For newer versions: make lock ARGS=--upgrade
	$(LOCK) --group dev --extra postgres --output-file requirements/dev.txt $(ARGS)
	$(LOCK) --constraint requirements/dev.txt --output-file requirements/run.txt

clean:
	rm -rf .venv node_modules dist bitledger/compressed $(CATALOGUES)

node_modules/installed: package-lock.json
	@npm ci --no-audit --no-fund --silent
	@touch $@

.venv/created:
	$(if $(PYTHON),,$(error Bitledger needs Python 3.11 or later, and none was found))
	$(PYTHON) -m venv .venv
	@touch $@

.venv/run.installed: requirements/run.txt pyproject.toml .venv/created
	@echo "Installing Bitledger in .venv ..."
	@$(PIP) install --require-hashes --requirement $<
	@$(PIP) install --no-deps --no-build-isolation --editable .
	@touch $@

.venv/dev.installed: requirements/dev.txt .venv/run.installed
	@echo "Installing the tools for development in .venv ..."
	@$(PIP) install --require-hashes --requirement $<
	@touch $@

%.mo: %.po | .venv/run.installed
	@$(BIN)/python hatch_build.py

.venv/static.compressed: $(STATIC_FILES) .venv/run.installed
	@$(BIN)/python hatch_build.py
	@touch $@
