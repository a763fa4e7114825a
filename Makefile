# Paths are relative throughout, so that the checkout's own path may hold spaces.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps

.PHONY: run test gate baseline site docs extras lint reference reference-check lock

run: .venv/run.ok
	@$(BIN)/cipherbench run configs/quick.toml

test: .venv/test.ok
	$(BIN)/python -m pytest -n auto --dist worksteal

# Verification, cycles and area of the quick config, and the clock too of its smallest design.
CHECK := $(BIN)/cipherbench check configs/quick.toml --baseline configs/baseline.json
gate: .venv/run.ok
	$(CHECK) --fast --report build/gate/fast.md
	$(CHECK) --design llama-iter --report build/gate/routed.md

baseline: .venv/run.ok
	$(CHECK) --update --fast
	$(CHECK) --update --design llama-iter

site: .venv/run.ok
	$(BIN)/cipherbench site build/site --reference

# The generated pages. Tests hold that they are current.
docs: .venv/run.ok
	$(BIN)/python scripts/results_page.py
	$(BIN)/python scripts/readme_table.py
	$(BIN)/python scripts/command_reference.py

# The routers for the targets ice40 and nexus, and Dask.
extras: .venv/extras.ok

# mypy and import-linter cannot follow setuptools' package-dir, so they get a tree of links.
lint: .venv/lint.ok
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p build/types/cipherbench
	@for part in configs cores db flows harness web; do \
		ln -sfn ../../../$$part build/types/cipherbench/$$part; done
	$(BIN)/mypy
	MYPYPATH=scripts $(BIN)/mypy scripts
	PYTHONPATH=build/types $(BIN)/lint-imports
	$(BIN)/python scripts/lint_rtl.py

reference: .venv/extras.ok
	@$(BIN)/cipherbench reference

reference-check: .venv/run.ok
	@$(BIN)/cipherbench reference --check

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "cipherbench needs Python 3.11 or later: make PYTHON=python3.11" >&2; exit 2; }
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 2; }

.venv/run.ok: requirements/run.txt pyproject.toml | $(BIN)/python
	@echo "Installing the locked dependencies into .venv" >&2
	@$(INSTALL) -r requirements/run.txt
	@$(INSTALL) --no-build-isolation --editable .
	@touch $@

.venv/%.ok: requirements/%.txt .venv/run.ok
	$(INSTALL) -r $<
	@touch $@

# Needs uv. Keeps the locked versions unless pyproject.toml rules them out.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(LOCK) pyproject.toml --group build -o requirements/run.txt
	$(LOCK) pyproject.toml --extra cluster --extra ice40 --extra nexus -c requirements/run.txt -o requirements/extras.txt
	$(LOCK) --group test -c requirements/run.txt -o requirements/test.txt
	$(LOCK) --group lint -c requirements/run.txt -o requirements/lint.txt
