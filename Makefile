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
.PHONY: test-windows test-webkit test-hub test-network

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

# The next four run the files in tests/hosts, whose names keep pytest from finding them by itself.
need = @command -v $(1) >/dev/null || { echo "This needs $(1), from $(2)." >&2; exit 1; }

# Two folders down, since Python would take the pyvenv.cfg of the folder above it for its own.
WINDOWS_PYTHON := .venv/windows/python
test-windows: export WINEPREFIX = $(CURDIR)/.venv/windows/wine
test-windows: export WINEDEBUG = -all
# Wine 8's own C library lacks functions that numpy calls. Wine is also kept from offering Mono and Gecko.
test-windows: export WINEDLLOVERRIDES = ucrtbase=n,b;mscoree,mshtml=
# Its Python cannot start on a standard stream that is a file, so each is a pipe.
test-windows: SHELL = bash -o pipefail
test-windows: .venv/has-test
	$(call need,wine,the Debian packages wine and wine64)
	$(call need,x86_64-w64-mingw32-ld,the Debian package binutils-mingw-w64-x86-64)
	$(call need,micromamba,conda-forge)
	$(call need,uv,PyPI)
	test -d $(WINDOWS_PYTHON) || micromamba create --yes --quiet --prefix $(CURDIR)/$(WINDOWS_PYTHON) \
		--platform win-64 --override-channels --channel conda-forge python=3.11
	@# micromamba puts pip in lib, which Wine would take for Python's Lib.
	rm -rf $(WINDOWS_PYTHON)/lib
	x86_64-w64-mingw32-ld --shared --entry 0 -o $(WINDOWS_PYTHON)/bcryptprimitives.dll tests/hosts/bcryptprimitives.def
	uv pip install --quiet --python $(BIN)/python --python-platform windows --python-version 3.11 \
		--target $(WINDOWS_PYTHON)/Lib/site-packages --reinstall-package seabattle \
		".[lab]" hypothesis psutil pytest websocket-client
	: | wine $(WINDOWS_PYTHON)/python.exe -m pytest tests/hosts/on_windows.py $(ARGS) 2>&1 | cat

test-webkit: .venv/has-test
	$(call need,WebKitWebDriver,the Debian package webkit2gtk-driver)
	$(call need,xvfb-run,the Debian packages xvfb and xauth)
	$(call install_in,.venv) --quiet selenium
	xvfb-run --auto-servernum $(BIN)/pytest tests/hosts/in_webkit.py $(ARGS)

test-hub: .venv/has-test
	$(call need,npm,Node.js)
	test -d .venv/hub || $(VENV) .venv/hub
	$(call install_in,.venv/hub) --quiet --editable ".[test]" jupyterhub
	npm install --silent --prefix .venv/hub configurable-http-proxy
	PATH="$(CURDIR)/.venv/hub/bin:$(CURDIR)/.venv/hub/node_modules/.bin:$$PATH" \
		pytest tests/hosts/on_a_hub.py $(ARGS)

# Making network namespaces needs root.
test-network: .venv/has-test
	$(call need,ip,the Debian package iproute2)
	$(call install_in,.venv) --quiet zxing-cpp
	$(BIN)/pytest tests/hosts/over_a_network.py $(ARGS)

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
