PYTHON ?= python3
BIN := .venv/bin
HANDTABLES := $(BIN)/handtables
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
STAGES := $(filter-out __init__ catalog holdem_streets,$(basename $(notdir $(wildcard pipeline/handtables/stages/*.py))))
KERNEL_TESTS := tests/support/test_bounds_checks.py tests/play/test_legal.py tests/play/test_seat.py tests/logs/test_broken.py \
	tests/tiles/test_expected_scores.py tests/tiles/test_win_chances.py tests/tiles/test_readers.py \
	tests/mahjong/test_advise.py tests/mahjong/test_scoring.py tests/poker/test_hands.py

POLICY := handtables:quick
SELF_PLAY := --games 1000 --seed 1

# Each build already uses every core, and two pips must not share an environment.
.NOTPARALLEL:
.PHONY: all tables tablebase streets verify test test-slow test-all test-bounds test-interop test-lowest lint bench docs measure clean help $(STAGES)

all: tables ## set up .venv and build every table
	@echo
	@echo "Try a first query:"
	@echo "  $(HANDTABLES) query \"SELECT shanten('123m456p789s1122z')\""

tables: .venv/installed ## build what is missing, stale or damaged
	@$(HANDTABLES) build

$(STAGES): .venv/installed
	@$(HANDTABLES) build $@

tablebase: tables ## solve solitaire mahjong for every hand: minutes, 11 GB of disk, 5 GB of memory
	@$(HANDTABLES) tablebase build

streets: tables ## every hold'em hand's strength on every street: under a minute, 300 MB of disk
	@$(HANDTABLES) streets build

verify: tables ## build, then check checksums, schemas, keys and invariants
	@$(HANDTABLES) verify

test: .venv/installed-dev tables ## run the tests
	$(BIN)/pytest -q -n auto --dist worksteal

test-slow: .venv/installed-dev tables ## run the slow tests: exhaustive, kill-and-rebuild, upgrade
	$(BIN)/pytest -q -n auto --dist worksteal -m 'slow and not interop'

test-all: test test-slow ## run both

test-bounds: .venv/installed-dev tables ## run the kernels' tests with every index checked
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=.venv/bounds $(BIN)/pytest -q -n auto --dist loadfile $(KERNEL_TESTS)

test-interop: .venv/installed-interop tables ## test with cc, node, Chromium, PostgreSQL, Spark and an old DuckDB
	$(BIN)/pytest -q -m interop

test-lowest: ## install the lowest versions that pyproject.toml allows, and use each
	PYTHON=$(PYTHON) .ci/installed --lowest "$(CURDIR)"

lint: .venv/installed-dev ## run ruff, mypy and the check of the layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-dev tables ## measure speed beside the peers; ONLY=name picks benchmarks
	$(BIN)/python -m benchmarks $(ONLY)

measure: .venv/installed-dev tables ## play our own games again, and measure them for the tables: about half an hour
	$(HANDTABLES) arena $(POLICY) $(POLICY) $(POLICY) $(POLICY) $(SELF_PLAY) -o build/self-play/four
	$(HANDTABLES) arena $(POLICY) $(POLICY) $(POLICY) $(SELF_PLAY) -o build/self-play/three
	$(HANDTABLES) logs import build/self-play/four build/self-play/three -o build/self-play/games
	$(HANDTABLES) logs measure build/self-play/games -o pipeline/handtables/store/measured_play.txt \
		--comment "make measure: handtables arena with $(POLICY) in every seat, $(SELF_PLAY)"

docs: .venv/installed tables ## regenerate the data dictionary, content hashes and CLI reference
	$(BIN)/python -m tools.generate_docs

clean: .venv/installed ## remove the built tables; the tablebase, the streets, your own files and database tables stay
	@$(HANDTABLES) clean

help: ## show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile
	@echo; echo "One stage at a time:"; for stage in $(STAGES); do echo "make $$stage"; done

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "handtables needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	@touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) -e '.[dev]'
	@touch $@

.venv/installed-interop: .venv/installed-dev
	$(INSTALL) -e '.[dev,interop]'
	$(BIN)/python -m pip install --quiet --upgrade --no-deps --target .venv/oldest-duckdb duckdb==1.4.2
	@touch $@
