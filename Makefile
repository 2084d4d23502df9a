# Each target sets up what it needs in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-oldest lint bench gallery keywords clean
.NOTPARALLEL:

demo: $(VENV)/has-core
	$(BIN)/mdscli embed data/iris.data -k 2 -o out.csv
	$(BIN)/mdscli plot data/iris.data -o 欧式距离.png -q

test: $(VENV)/has-test
	$(BIN)/pytest $(ARGS)

# The same tests on the lowest versions that pyproject.toml allows. Needs Python 3.11 or 3.12.
test-oldest:
	mkdir -p build
	grep -o '[a-z0-9-]*>=[0-9.]*' pyproject.toml | grep -v -e '^>' -e hatchling | sed 's/>=/==/' > build/oldest.txt
	PIP_CONSTRAINT="$(abspath build/oldest.txt)" $(MAKE) test VENV=build/oldest

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/has-bench
	$(BIN)/python -m compileall -q mdscli  # as an installed package is
	$(BIN)/python -m benchmarks $(ARGS)

# Redraws the figures in docs/ by the commands shown beside them.
gallery: $(VENV)/has-core
	sed -n '/^```sh$$/,/^```$$/p' docs/gallery.md | grep -v '^```' | PATH="$(abspath $(BIN)):$$PATH" sh -e

# Spells out the declared options for editors. Run it after changing one.
keywords: $(VENV)/has-core
	$(BIN)/python scripts/keyword_types.py > mdscli/api/python/keyword_types.py

clean:
	rm -rf $(VENV) build out.csv 欧式距离.png

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(if $(filter core,$*),,[$*])"
	touch $@
