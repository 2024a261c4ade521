PYTHON ?= python3
BIN := .venv/bin
# uv installs several times faster than pip. `make UV=` does without it.
UV ?= $(shell command -v uv)
VENV = $(if $(UV),"$(UV)" venv --seed --python $(PYTHON),$(PYTHON) -m venv)
install_in = $(if $(UV),"$(UV)" pip install --python $(1)/bin/python,$(1)/bin/python -m pip install)
PYTEST := pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder
# The tests start dozens of kernels, and each would compile its modules again.
unexport PYTHONDONTWRITEBYTECODE
# Both cores are busy already, so numpy's own threads would only wait for each other.
test test-quick: export OMP_NUM_THREADS = 1

.PHONY: play test test-quick test-oldest test-site-versions lint bench bundle notebooks

play: .venv/has-lab
	$(BIN)/seabattle lab $(ARGS)

# With npm, Vitest tests the page's own logic, and the accessibility tests have axe-core.
test: .venv/has-test $(if $(shell command -v npm),js/node_modules)
	@$(BIN)/python -m tests.support.browser || $(BIN)/playwright install chromium || true
	$(if $(shell command -v npm),cd js && npm run --silent test)
	$(BIN)/$(PYTEST) $(ARGS)

test-quick: .venv/has-test
	$(BIN)/$(PYTEST) --ignore=tests/browser $(ARGS)

# The suite again, on the lowest versions that pyproject.toml allows.
test-oldest: .venv/has-dev
	$(BIN)/python tools/oldest_versions.py > .venv/oldest.txt
	test -d .venv/oldest || $(VENV) .venv/oldest
	$(call install_in,.venv/oldest) --editable ".[test]" --constraint .venv/oldest.txt
	.venv/oldest/bin/$(PYTEST) $(ARGS)

# Every lesson, on the versions of numpy, pandas, matplotlib and the rest that a site's Pyodide has.
test-site-versions: .venv/has-dev js/node_modules
	$(BIN)/python tools/pyodide_versions.py > .venv/site.txt
	test -d .venv/site || $(VENV) .venv/site
	$(call install_in,.venv/site) --editable ".[test]" --constraint .venv/site.txt
	.venv/site/bin/pytest --slow tests/test_notebooks.py $(ARGS)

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
	$(VENV) .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	@echo "Installing seabattle[$*] into .venv. Later runs skip this."
	$(call install_in,.venv) --editable ".[$*]"
	@touch $@ $(if $(filter dev,$*),.venv/has-test)

js/node_modules: js/package-lock.json
	cd js && npm ci
	@touch $@
