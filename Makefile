PYTHON ?= python3
KAFKA_PORT ?= 9092
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check

.PHONY: demo install test lint benchmarks kafka pins

demo: install
	$(BIN)/trollwatch demo

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright

# All of them take hours. ONLY="portrait stream.latency" picks some.
benchmarks: build/benchmarks/installed
	build/benchmarks/bin/python -m benchmarks $(ONLY)

kafka:
	$(PYTHON) tests/support/kafka_broker.py $(KAFKA_PORT)

# Pins the newest versions that pyproject.toml allows.
pins:
	rm -rf build/pins && $(PYTHON) -m venv build/pins
	build/pins/bin/pip install --quiet '.[dev]'
	build/pins/bin/pip freeze --exclude trollwatch > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "trollwatch needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing trollwatch into .venv (about a minute)..."
	$(PIP) install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing trollwatch and its test tools into .venv (about a minute)..."
	$(PIP) install --quiet --constraint constraints.txt --editable '.[dev]'
	touch .venv/installed $@

# Apart from .venv, so that the peers' dependencies never reach the tests.
build/benchmarks/installed: pyproject.toml constraints.txt
	@echo "Installing trollwatch and its peers into build/benchmarks (a few minutes)..."
	$(PYTHON) -m venv build/benchmarks
	build/benchmarks/bin/pip --disable-pip-version-check install --quiet --constraint constraints.txt --editable '.[benchmarks]'
	touch $@
