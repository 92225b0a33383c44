PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
SCENARIOS := $(notdir $(patsubst %/molecule.yml,%,$(wildcard molecule/*/molecule.yml)))

export PATH := $(BIN):$(PATH)
export PYTHONPATH := $(CURDIR)/tests:$(CURDIR)/.collections
export ANSIBLE_COLLECTIONS_PATH := $(CURDIR)/.collections

.PHONY: setup demo test lint types unit e2e molecule bench lab-up lab-down

setup: $(VENV)/complete

$(VENV)/complete: requirements.txt tests/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --requirement tests/requirements.txt $(PINS)
	touch $@

demo: setup
	$(BIN)/python -m lab.demo

test: lint types unit e2e molecule

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/ansible-lint

types: setup
	$(BIN)/mypy

unit: setup
	$(BIN)/pytest tests/unit -q

e2e: setup
	$(BIN)/python -m lab install
	$(BIN)/pytest tests/e2e -q -n 2

molecule: setup
	for scenario in $(SCENARIOS); do $(BIN)/molecule test -s $$scenario || exit; done

lab-up: setup
	$(BIN)/python -m lab up

lab-down: setup
	$(BIN)/python -m lab down
