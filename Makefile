PYTHON ?= python3
BIN := .venv/bin
HANDTABLES := $(BIN)/handtables
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
STAGES := $(sort $(basename $(notdir $(shell grep -l '^STAGE = ' pipeline/handtables/stages/*.py))))
TABLES := $(shell sed -n 's/^ *"\(.*\)":.*/\1/p' tables/content-hashes.json)
NAMES := $(sort $(STAGES) $(TABLES))
FOLDER := $(or $(HANDTABLES_DIR),tables)
SITE ?= site
KERNEL_TESTS := tests/support/test_bounds_checks.py tests/play/test_legal.py tests/play/test_seat.py tests/logs/test_broken.py \
	tests/tiles/test_expected_scores.py tests/tiles/test_win_chances.py tests/tiles/test_readers.py \
	tests/mahjong/test_advise.py tests/advice/test_estimate.py tests/mahjong/test_scoring.py tests/poker/test_hands.py

# Times cannot show that a table is stale, so a recipe asks, and is empty if there is nothing to do.
# That keeps `make -q` and `make -n` true. Each function takes a folder and a name.
build = $(HANDTABLES) build $(2) --tables '$(subst ','\'',$(1))'
dry_run = $(shell $(call build,$(1),$(2)) --dry-run 2>/dev/null || echo unknown)
build_stale = $(if $(findstring is up to date,$(call dry_run,$(1),$(2))),,$(call build,$(1),$(2)))

SELF_PLAY := build/self-play
MODEL := pipeline/handtables/store/advice_model.txt

# One generation: its folder, its player, the games of four and of three, the start, the decisions.
define generation
	$(HANDTABLES) arena $(2) $(2) $(2) $(2) --games $(3) --seed $(1) -o $(SELF_PLAY)/$(1)/four
	$(HANDTABLES) arena $(2) $(2) $(2) --games $(4) --seed $(1) -o $(SELF_PLAY)/$(1)/three
	$(HANDTABLES) logs import $(SELF_PLAY)/$(1)/four $(SELF_PLAY)/$(1)/three -o $(SELF_PLAY)/$(1)/games
	$(HANDTABLES) logs fit $(SELF_PLAY)/$(1)/games --start $(5) --decisions $(6) -o $(SELF_PLAY)/$(1).txt \
		--comment "make measure, generation $(1)"
endef

# Each build already uses every core, and two pips must not share an environment.
.NOTPARALLEL:
.PHONY: FORCE all tables tablebase streets three-way site verify test test-slow test-all test-bounds test-interop test-lowest lint bench docs measure clean help $(NAMES)

all: tables ## set up .venv and build every table

tables: .venv/installed ## build what is missing, stale or damaged
	@$(call build_stale,$(FOLDER))

$(NAMES): .venv/installed
	@$(call build_stale,$(FOLDER),$@)

%/handtables.duckdb: FORCE | .venv/installed
	@$(call build_stale,$*,--no-compile)

%.parquet: FORCE | .venv/installed
	$(if $(filter $(*F),$(filter-out $(TABLES),$(STAGES))),$(error $(*F) is a stage and has no file; run make $(*F)))
	@$(if $(filter $(*F) unknown,$(call dry_run,$(@D),$(*F))),$(call build,$(@D),$(*F)))

site: tables ## write a static site of the tables into site/, or SITE=folder
	@$(HANDTABLES) export site -o '$(SITE)'

tablebase: tables ## solve solitaire mahjong for every hand: minutes, 11 GB of disk, 5 GB of memory
	@$(HANDTABLES) tablebase build

streets: tables ## every hold'em hand's strength on every street: under a minute, 300 MB of disk
	@$(HANDTABLES) streets build

three-way: tables ## every three hold'em hands all in: a few minutes, 50 MB of disk
	@$(HANDTABLES) three-way build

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

measure: .venv/installed-dev tables ## play and fit the advice's model again, from nothing: under half an hour
	rm -rf $(SELF_PLAY)
	$(call generation,1,thumb,150,100,none,8000)
	$(call generation,2,handtables:quick@$(SELF_PLAY)/1.txt,300,200,$(SELF_PLAY)/1.txt,25000)
	$(call generation,3,handtables:quick@$(SELF_PLAY)/2.txt,1000,1000,$(SELF_PLAY)/2.txt,100000)
	cp $(SELF_PLAY)/3.txt $(MODEL)

docs: .venv/installed tables ## regenerate the data dictionary, content hashes and CLI reference
	$(BIN)/python -m tools.generate_docs

clean: .venv/installed ## remove the built tables; the tablebase, the streets, your own files and database tables stay
	@$(HANDTABLES) clean

help: ## show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile
	@echo; echo "One stage or table; a table's file, $(FOLDER)/NAME.parquet, is a target too:"
	@for name in $(NAMES); do echo "make $$name"; done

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
