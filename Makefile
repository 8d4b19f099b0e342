PYTHON ?= python3
BIN := .venv/bin

.PHONY: install chat test test-scale soak lint try-model

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Omoide needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q adapters bot memory
	touch $@

chat: install
	$(BIN)/omoide chat

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile --quiet

# The tests that use a store, again on a PostgreSQL and a Chroma server that they start on loopback.
test-scale: install
	command -v initdb || ls /usr/lib/postgresql/*/bin/initdb || \
	  { sudo=$$([ $$(id -u) = 0 ] || echo sudo); $$sudo apt-get update -qq && $$sudo apt-get install -y -qq postgresql; }
	$(BIN)/pytest --numprocesses 2 --dist loadfile --quiet --servers tests/memory tests/scale \
	  tests/bot/auth tests/bot/commands tests/bot/conversation tests/bot/operations tests/bot/pipeline

KILLS ?= 200
EVENTS ?= 1000000
soak: install
	KILLS=$(KILLS) EVENTS=$(EVENTS) $(BIN)/pytest -m soak --capture no tests/soak

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry adapters bot memory

.PHONY: catalogs

# Brings the translations in step with the source, and lists what is left to translate.
catalogs: install
	$(BIN)/python -m scripts.catalogs

.PHONY: bench bench-tiny

# ARGS goes to the benchmarks, as in: make bench ARGS="--locomo locomo10.json"
bench: install .cache/peers/installed
	$(BIN)/python -m benchmarks $(ARGS)

bench-tiny: install .cache/peers/installed
	$(BIN)/python -m benchmarks --tiny

.cache/peers/installed: benchmarks/peers/requirements.txt
	$(BIN)/python -m venv .cache/peers
	.cache/peers/bin/pip install --quiet --requirement $<
	touch $@

# One conversation with a real model. It needs llama.cpp: make try-model GGUF=smollm2-1.7b-instruct-q8_0.gguf
LLAMA_SERVER ?= llama-server
try-model: install
	$(BIN)/python -m tests.bot.conversation.real_model --server $(LLAMA_SERVER) $(GGUF)
