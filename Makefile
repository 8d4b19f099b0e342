PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/pip install
# One worker more than two cores, since many tests wait for a process or a server.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist worksteal --quiet --durations 10

# Or every process would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install model chat test test-scale acceptance soak lint try-model

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Omoide needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q adapters bot memory
	touch $@

# Downloads the models, which is otherwise done when they are first needed.
model: install
	$(BIN)/python -m scripts.models

chat: install
	$(BIN)/omoide chat

test: lint
	$(PYTEST)

# The tests that use a store, again on a PostgreSQL and a Chroma server that they start on loopback.
EVERY ?= 1
test-scale: install
	{ command -v initdb || ls /usr/lib/postgresql/*/bin/initdb; } && { command -v pgbouncer || ls /usr/sbin/pgbouncer; } || \
	  { sudo=$$([ $$(id -u) = 0 ] || echo sudo); $$sudo apt-get update -qq && $$sudo apt-get install -y -qq postgresql pgbouncer; }
	$(PYTEST) --servers --every $(EVERY)

# Every case of the acceptance suites, of which CI takes a sample.
acceptance: install
	.ci/acceptance

# docs/testing.md lists the variables that set its sizes. ONLY picks a run, as in: make soak ONLY=upgrade
soak: install .cache/release/installed
	$(BIN)/pytest -m soak --capture no tests/soak$(if $(ONLY),/test_$(ONLY).py)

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

.PHONY: train

# Trains the adapters, and then fits what depends on them. It needs PyTorch, of which the CPU build is enough.
train: install
	$(BIN)/python -c 'import torch' || $(INSTALL) --quiet --constraint constraints.txt --editable '.[train]'
	$(BIN)/python -m training.models.fit
	$(BIN)/python -m training.recall.fit
	$(BIN)/python -m training.answers.fit
	$(BIN)/python -m training.honesty.fit
	$(BIN)/python -m training.keeping.fit
	$(BIN)/python -m training.models.report

.PHONY: bench bench-tiny

# ARGS goes to the benchmarks, as in: make bench ARGS="--locomo locomo10.json"
bench: install .cache/peers/installed .cache/release/installed
	$(BIN)/python -m benchmarks $(ARGS)

bench-tiny: install .cache/peers/installed .cache/release/installed
	$(BIN)/python -m benchmarks --tiny

.cache/peers/installed: benchmarks/peers/requirements.txt
	$(BIN)/python -m venv .cache/peers
	.cache/peers/bin/pip install --quiet --requirement $<
	touch $@

# The last release, to compare with and to upgrade from.
RELEASE := a5f8a96
.cache/release/installed: | install
	mkdir -p $(@D) && git archive $(RELEASE) | tar -x -C $(@D)
	$(BIN)/python -m venv $(@D)/.venv
	cd $(@D) && .venv/bin/pip install --quiet --constraint constraints.txt .
	touch $@

# Conversations with a real model. It needs llama.cpp: make try-model GGUF=model.gguf [ONLY=talk|look-ups]
LLAMA_SERVER ?= llama-server
try-model: install
	$(BIN)/python -m tests.bot.conversation.real_model --server $(LLAMA_SERVER) $(if $(ONLY),--only $(ONLY)) $(GGUF)
