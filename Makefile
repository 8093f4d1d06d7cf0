PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
EXPORT := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header \
	--annotation-style line

.PHONY: demo install test lint bench requirements

demo: $(VENV)/.shop
	@exec $(BIN)/python -m movieshop demo --port $(PORT) $(if $(DATA),--data "$(DATA)")

install: $(VENV)/.dev

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings
	$(BIN)/python .ci/check_requirements.py

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

# Keeps the versions that are pinned; ARGS=--upgrade moves them.
requirements: $(VENV)/.dev
	$(EXPORT) $(ARGS) pyproject.toml --extra production --output-file requirements.txt
	$(EXPORT) $(ARGS) --group dev --constraint requirements.txt --output-file requirements-dev.txt

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or newer is needed: name one with PYTHON=")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.shop: requirements.txt | $(VENV)/.created
	@echo "Installing the shop's dependencies into $(VENV). This takes a minute, once."
	$(INSTALL) --requirement requirements.txt
	$(INSTALL) --no-deps --editable .
	@touch $@

$(VENV)/.dev: requirements-dev.txt $(VENV)/.shop
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@

$(VENV)/.bench: pyproject.toml $(VENV)/.shop
	$(INSTALL) --upgrade "pip>=25.1"
	$(INSTALL) --constraint requirements.txt --group bench
	@touch $@
