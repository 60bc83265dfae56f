VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
INSTALLED := .venv/installed

FOUND = $(shell $(PYTHON) 2>/dev/null -c 'import platform, sys; \
	print("%d.%d" % sys.version_info[:2] + " " + sys.platform + "-" + platform.machine())')
WRONG_PYTHON = Churnwatch needs Python $(VERSION), and $(PYTHON) is $(or $(firstword $(FOUND)),missing). \
	Say where it is, as in `make demo PYTHON=/opt/bin/python$(VERSION)`

.PHONY: demo test lint bench install constraints

demo: $(INSTALLED)
	$(BIN)/churnwatch demo

test: $(INSTALLED)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED) .venv/peers/installed
	$(BIN)/python -m benchmarks.speed --peers .venv/peers/bin/python $(ONLY)

install: $(INSTALLED)

constraints: $(INSTALLED)
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --upgrade --python-version $(VERSION) \
		--no-header --no-annotate --quiet --output-file constraints.txt

# An environment made with another Python is replaced.
$(BIN)/python$(VERSION):
	$(if $(filter $(VERSION),$(FOUND)),,$(error $(WRONG_PYTHON)))
	$(if $(filter darwin-x86_64,$(FOUND)),$(error TensorFlow has no release for Intel Macs))
	$(PYTHON) -m venv --clear .venv

# Compiling now saves every later command seconds, where Python may not write its own cache.
$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/python$(VERSION)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt --editable '.[dev,studies]'
	$(BIN)/python -m compileall -q churnwatch churnwatch_cli flows monitoring tasks
	touch $@

.venv/peers/installed: benchmarks/peers/speed.txt $(INSTALLED)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/peers
	$(BIN)/uv pip install --quiet --python .venv/peers/bin/python --compile-bytecode --requirement $<
	touch $@
