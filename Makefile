PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
BENCHMARKS := commands load unique profiles representative recommend report privacy definitions databases shapes memory cluster

.PHONY: install demo test test-all lint docs bench

install: .venv/with-nothing

demo: install
	$(BIN)/tastedb demo

test: .venv/with-dev
	$(BIN)/pytest -n auto --dist loadfile -m "not slow"

test-all: .venv/with-dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy -p tastedb

docs: install
	$(BIN)/python docs/generate.py

bench: .venv/with-bench
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/with-%: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.$(filter-out [nothing],[$*])'
	touch $@
