PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint test-llama test-peers test-install crash bench pins

demo: .venv/installed  ## Open the app on a copy of the example session
	$(BIN)/resumo --session-dir .cache/demo --fork examples/session.jsonl

test: .venv/installed-dev  ## The tests that need no download; those that lack a program skip
	$(PYTEST) --numprocesses auto -ra

lint: .venv/installed-dev node_modules  ## ruff, mypy, the layers, and the page's script and styles
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

test-llama: .venv/installed-dev  ## Against a real llama.cpp server; needs micromamba
	tests/llama/prepare.sh
	$(PYTEST) -m llama

test-peers: .venv/installed-dev  ## Against the real pi and oh-my-pi; needs Linux, micromamba and npm
	tests/peers/prepare.sh
	tests/peers/offline.sh $(PYTEST) -m peers

test-install: .venv/installed-dev  ## From a wheel and a git URL, with pip and uv; PYTHONS names the interpreters
	$(PYTEST) -m install --numprocesses auto

crash: .venv/installed-dev  ## 1,000 kill -9s at random moments
	KILLS=1000 $(PYTEST) --numprocesses auto tests/crash

bench: .venv/installed-dev  ## Time every operation; ARGS=--help lists the options
	tests/peers/offline.sh $(BIN)/python -m benchmarks $(ARGS)

pins: .venv/installed-dev  ## Move constraints.txt to the newest releases
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --extra dev \
		--no-header --no-annotate --output-file constraints.txt pyproject.toml

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@

node_modules: package.json
	npm install --silent --no-package-lock
	touch $@
