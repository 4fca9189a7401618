PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run demo test check screenshots bench fuzz e2e

run: $(VENV)/.run  ## Open the navigator; ARGS="--projects PATH" passes options
	@exec $(BIN)/passdown $(ARGS)

demo: $(VENV)/.run  ## Open it on made-up sessions
	@exec $(BIN)/passdown demo

test: $(VENV)/.dev
	$(BIN)/pytest -q -n 4 $(ARGS)

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(MAKE) test

screenshots: $(VENV)/.dev
	$(BIN)/python -m tests.tools.screenshots

bench: $(VENV)/.dev
	$(BIN)/python -m tests.bench $(ARGS)

fuzz: $(VENV)/.dev
	$(BIN)/python -m pip install -q atheris
	$(BIN)/python -m tests.tools.fuzz $(ARGS)

e2e: $(VENV)/.dev
	tests/e2e/run $(ARGS)

# Debian and Ubuntu ship Python without ensurepip; there the error names the package to add.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "passdown needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q -e .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q -e '.[dev]'
	@touch $@ $(VENV)/.run
