PYTHON ?= python3
LITE_PYTHON ?= python3.12
VENV ?= .venv
USUAL_REPOSITORY ?= https://github.com/OpenVPN/openvpn
LONG_REPOSITORY ?= https://github.com/curl/curl
BIN := $(VENV)/bin
# One more than two cores, as many tests wait for other processes.
WORKERS ?= 3
IN_PARALLEL := --numprocesses $(WORKERS) --dist worksteal
PYTEST := $(BIN)/pytest $(IN_PARALLEL)

# The tests start hundreds of processes, and each would compile the sources again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint format test-agents test-docker test-lite test-long test-programs bench bench-repository quality pins reference

demo: $(VENV)/.runs ## Run the main job on an example repository
	PATH="$(abspath $(BIN)):$$PATH" examples/demo

test: ## Lint, then run the tests on the embedded engine
	$(MAKE) --no-print-directory -j2 lint test-programs
	$(PYTEST)

lint: $(VENV)/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

format: $(VENV)/.tests
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

test-docker: $(VENV)/.tests test-programs ## Run the tests on FalkorDB's image
	THREADGRAPH_TEST_URL=docker $(PYTEST)

test-lite: test-programs ## Run the tests on the newer engine, which may compile for minutes
	$(MAKE) --no-print-directory PYTHON=$(LITE_PYTHON) VENV=.venv-lite .venv-lite/.tests
	.venv-lite/bin/pip install --quiet --constraint constraints.txt --editable '.[lite]'
	THREADGRAPH_TEST_ENGINE=falkordblite .venv-lite/bin/pytest $(IN_PARALLEL)

test-long: $(VENV)/.tests ## 1,000 kills, 1,000 histories of three clones, and more fuzzing
	THREADGRAPH_TEST_LONG=1 $(PYTEST) --override-ini faulthandler_timeout=0 \
		$(addprefix tests/storage/,sync/test_crashes.py sync/test_convergence.py mirror/test_fuzzing.py)

test-agents: $(VENV)/.tests ## Run the real coding agents against a scripted model
	scripts/test-agents

bench: $(VENV)/.runs ## Measure speed and memory beside the baselines
	$(BIN)/python benchmarks/speed

bench-repository: $(VENV)/.runs ## Time init, why, history and check beside git and repowise
	test -d .venv-peer || { $(PYTHON) -m venv .venv-peer && .venv-peer/bin/pip install --quiet 'repowise==0.59.*'; }
	$(BIN)/python benchmarks/repository.py $(USUAL_REPOSITORY) --peer .venv-peer/bin/repowise
	$(BIN)/python benchmarks/repository.py $(LONG_REPOSITORY) --commits 4000 40000
	$(BIN)/python benchmarks/repository.py $(LONG_REPOSITORY) --commits 4000 --copies 1 10

quality: $(VENV)/.runs ## Measure search and extraction on the data sets in DATA
	$(BIN)/python benchmarks/quality.py $(DATA)
	$(BIN)/python benchmarks/extraction.py $(DATA) --held-out

reference: $(VENV)/.tests ## Write docs/commands.md and the MCP handshake
	$(BIN)/python -m tests.cli.test_reference
	$(BIN)/python -m tests.mcp.test_handshake

test-programs:
	scripts/install-test-programs

pins: $(VENV)/.tests ## Pin the newest versions that pyproject.toml allows
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --upgrade --no-header --no-annotate --extra dev \
		--python-version 3.11 pyproject.toml --output-file constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runs: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(VENV)/.tests: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	touch $@ $(VENV)/.runs
