PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test test-oldest lint bench bundle notebooks

play: .venv/has-lab
	$(BIN)/seabattle lab $(ARGS)

test: .venv/has-test
	@$(BIN)/python -m tests.support.browser || $(BIN)/playwright install chromium || true
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(ARGS)

# The suite again, on the lowest versions that pyproject.toml allows.
test-oldest: .venv/has-dev
	$(BIN)/python tools/oldest_versions.py > .venv/oldest.txt
	$(PYTHON) -m venv .venv/oldest
	.venv/oldest/bin/python -m pip install --quiet --editable ".[test]" --constraint .venv/oldest.txt
	.venv/oldest/bin/pytest --numprocesses=2 --dist=loadfile $(ARGS)

lint: .venv/has-dev js/node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd js && npm run --silent check

bench: .venv/has-test
	$(BIN)/python -m tests.benchmarks $(ARGS)

bundle: .venv/has-test js/node_modules
	$(BIN)/python tools/wire_types.py
	cd js && npm run --silent build

notebooks: .venv/has-test
	$(BIN)/python tools/refresh_notebooks.py $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "seabattle needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@

js/node_modules: js/package-lock.json
	cd js && npm ci
	@touch $@
