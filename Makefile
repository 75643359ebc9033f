PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
LOWEST := .venv-lowest/bin
UV_INSTALL := $(LOWEST)/uv pip install --quiet --compile-bytecode --python $(LOWEST)/python

# As pip does for an installed copy. Where Python may not write bytecode, every start would compile.
COMPILE := $(BIN)/python -m compileall -q agents common frontdesk router specialists tools workflows

.PHONY: run test lint pytest test-postgres test-live test-installs test-lowest docs constraints

run: .venv/has-local
	@$(BIN)/frontdesk

test: .venv/has-everything
	@$(MAKE) --no-print-directory --jobs=2 lint pytest

lint: .venv/has-everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# More workers than cores, because many tests wait for a process or a terminal.
pytest: .venv/has-everything
	@$(COMPILE)
	$(BIN)/pytest -q -n 4 --dist worksteal

# The stores' tests again, on a throwaway cluster. It needs Debian's postgresql, or initdb on PATH.
test-postgres: .venv/has-everything
	$(BIN)/pytest -q --postgres tests/history

# Downloads the embedded model, and talks to it.
test-live: .venv/has-everything
	$(BIN)/pytest -q -m live

# Installs Frontdesk, and a third party's MCP server, into new environments.
test-installs: .venv/has-everything
	$(BIN)/pytest -q -m installs

# Runs the tests on the lowest version of each dependency that pyproject.toml allows.
test-lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	$(LOWEST)/python -m pip install --quiet uv
	$(UV_INSTALL) --resolution lowest-direct --editable '.[local,documents,serve,mcp,postgres]'
	$(LOWEST)/uv pip freeze --python $(LOWEST)/python --exclude-editable > .venv-lowest/lowest.txt
	$(UV_INSTALL) --constraint .venv-lowest/lowest.txt --editable '.[dev]'
	$(LOWEST)/pytest -q -n 4 --dist worksteal

docs: .venv/has-everything
	$(BIN)/python docs/generate.py

constraints: .venv/has-everything
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Frontdesk needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-local: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Frontdesk into .venv. This takes about a minute, once." >&2
	@$(INSTALL) --editable '.[local]'
	@$(COMPILE)
	@touch $@

.venv/has-everything: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[local,documents,serve,mcp,postgres,dev]'
	@$(COMPILE)
	@touch $@ .venv/has-local
