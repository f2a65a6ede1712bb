PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test test-sqlite test-postgresql lint messages constraints

run: .venv/installed
	@exec $(BIN)/darega serve --port $(PORT)

test: .venv/installed-dev
	@$(MAKE) --no-print-directory --jobs=2 --keep-going --output-sync test-sqlite test-postgresql

test-sqlite: .venv/installed-dev
	$(BIN)/pytest

test-postgresql: .venv/installed-dev
	DAREGA_TEST_DATABASE=postgresql $(BIN)/pytest tests/site

# mypy and manage.py load the settings, which must not touch the real data folder.
lint messages: export DAREGA_HOME = .venv/home

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: .venv/installed-dev
	$(BIN)/python manage.py makemessages --locale ja --no-location --no-obsolete --no-wrap \
		--ignore tests --ignore benchmarks
	msgfmt --check-format -o annotation/locale/ja/LC_MESSAGES/django.mo annotation/locale/ja/LC_MESSAGES/django.po

# Pins the newest versions that pyproject.toml allows. Run it with the oldest supported Python.
constraints:
	$(PYTHON) -m venv --clear .venv/fresh
	.venv/fresh/bin/pip install --quiet --editable '.[dev]'
	echo '# Written by `make constraints`.' > constraints.txt
	.venv/fresh/bin/pip freeze --exclude-editable | sed 's/+.*//' >> constraints.txt
	rm -r .venv/fresh

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Darega needs Python 3.11 or newer. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
