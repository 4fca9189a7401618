PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test check screenshots bench fuzz e2e

run: .venv/.run  ## Open the navigator; ARGS="--projects PATH" passes options
	@$(BIN)/passdown $(ARGS)

demo: .venv/.run  ## Open it on made-up sessions
	@$(BIN)/passdown demo

test: .venv/.dev
	$(BIN)/pytest -q -n 4 $(ARGS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(MAKE) test

screenshots: .venv/.dev
	$(BIN)/python -m tests.tools.screenshots

bench: .venv/.dev
	$(BIN)/python -m tests.bench $(ARGS)

fuzz: .venv/.dev
	$(BIN)/python -m pip install -q atheris
	$(BIN)/python -m tests.tools.fuzz $(ARGS)

e2e: .venv/.dev
	tests/e2e/run $(ARGS)

# Debian and Ubuntu ship Python without ensurepip; there the error names the package to add.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "passdown needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q -e .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q -e '.[dev]'
	@touch $@ .venv/.run
