PYTHON ?= python3
BIN := .venv/bin
PARALLEL := -n auto --maxprocesses 8 --dist worksteal

.PHONY: run test quick setup lint bench screenshots test-oldest

run: setup
	$(BIN)/nbviz

# The tests start many servers, each of which would otherwise compile the package for itself.
test: setup
	$(BIN)/python -m compileall -q nbviz
	$(BIN)/pytest $(PARALLEL)

# All that needs no page and no browser.
quick: setup
	$(BIN)/pytest $(PARALLEL) -q -m "not slow" --ignore tests/browser --ignore tests/pages

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dask,test,dev]"
	touch $@

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: setup
	$(BIN)/python -m benchmarks

screenshots: setup
	$(BIN)/python -m tests.screenshots

# Every dependency at its lower bound in pyproject.toml, in an environment of its own.
test-oldest:
	$(PYTHON) -m venv .venv-oldest
	sed -n '/^dependencies/,/^]/s/ *"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml > .venv-oldest/pins.txt
	.venv-oldest/bin/pip install --quiet --requirement .venv-oldest/pins.txt --editable ".[dask,test]"
	.venv-oldest/bin/pytest $(PARALLEL)
