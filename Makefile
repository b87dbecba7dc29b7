PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: help demo test trials bounds lint format bench pins

help: ## List the targets. ARGS="..." passes arguments to demo, test, trials, bounds, bench and pins.
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-7s %s\n", $$1, $$2 }' Makefile

demo: $(VENV)/.has-demo ## Import a generated sample, train, and serve it
	$(BIN)/tagwise demo $(ARGS)

test: $(VENV)/.has-dev ## Run the tests, on SQLite and on a PostgreSQL that they start
	$(BIN)/pytest $(ARGS)

trials: $(VENV)/.has-dev ## Run the fault trials at full length: kills, outages and ten minutes of load
	TRIALS=long $(BIN)/pytest tests/trials -rP $(ARGS)

bounds: ## Run a quick subset of the tests with every dependency at its lower bound
	PYTHON=$(PYTHON) LOWEST_VENV=$(VENV)/lowest bash .ci/check-bounds $(ARGS)

lint: $(VENV)/.has-dev ## Check style, types and the layers' imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.has-dev ## Format the code and sort its imports
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

bench: $(VENV)/.has-bench ## Time Tagwise beside its peers (needs Linux, wrk and a C compiler)
	$(BIN)/python -m benchmarks $(ARGS)

pins: | $(BIN)/python ## Bring constraints.txt in line with pyproject.toml; ARGS=--upgrade takes new releases
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make pins" --output-file constraints.txt $(ARGS)

# pip keeps one core busy, so the others compile the kernels meanwhile, with the few packages that those import.
$(VENV)/.has-demo: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV), and compiling the numeric loops"
	@$(INSTALL) ada-url joblib numba pystemmer scipy threadpoolctl typing-extensions
	@PYTHONPATH=app $(BIN)/python -m tagwise.services.compiling & trap "kill $$! 2>/dev/null; exit 1" INT TERM; \
		$(INSTALL) --editable . && wait && touch $@ || { kill $$! 2>/dev/null; exit 1; }

$(VENV)/.has-dev: PACKAGE := .[dev,dask]
$(VENV)/.has-bench: PACKAGE := .[bench]
$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing $(PACKAGE) into $(VENV)"
	@$(INSTALL) --editable "$(PACKAGE)"
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tagwise needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
