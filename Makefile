# Needs only Python 3.11+, make and git. Everything else is installed into .venv on first use.
PYTHON ?= python3
# Test processes: one more than there are cores, since many tests wait, and at most four.
JOBS ?= $(shell $(PYTHON) -c 'import os; print(min(4, (os.cpu_count() or 2) + 1))')
UV_VERSION := 0.13.15

# Packages are compiled as they are first imported. Without this, each process would do it anew.
unexport PYTHONDONTWRITEBYTECODE

BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command 'make lock'

.PHONY: help run demo test test-quick lint format lock bench chaos image-check cluster-check contracts graphiql client install

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-13s %s\n", $$1, $$2}' Makefile
	@echo 'Pass options with ARGS, as in: make run ARGS="--port 9000"'

run: .venv/.run ## Serve on this machine, with no stores to set up
	@$(BIN)/fairtable serve $(ARGS)

demo: .venv/.run ## Play a whole match through the API, and audit it
	@$(BIN)/fairtable demo $(ARGS)

test: .venv/.dev ## Run the tests, on real Postgres and Redis
	$(BIN)/python -m pytest --numprocesses $(JOBS) --dist loadfile --no-loadscope-reorder $(ARGS)

test-quick: .venv/.dev ## Run the tests that need no browser, cluster, install or fault
	$(MAKE) test ARGS="--quick $(ARGS)"

lint: .venv/.dev ## Check style, types, imports and lock files
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python requirements/check.py
	$(if $(wildcard eslint.config.js),$(BIN)/python -m tests.stores.node node_modules/eslint/bin/eslint.js .)

format: .venv/.dev ## Format the Python code
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

bench: .venv/.dev ## Measure speed and memory
	$(BIN)/python -m bench $(ARGS)

chaos: .venv/.dev ## Break the service and its stores while clients play
	$(BIN)/python -m tests.faults $(ARGS)

image-check: .venv/.dev ## Build the image with buildah, and play a match in it
	$(BIN)/python -m tests.deploy.image_check

cluster-check: .venv/.dev ## Run the chart on a real Kubernetes node, as root
	$(BIN)/python -m tests.deploy.cluster_check $(ARGS)

contracts: .venv/.dev ## Regenerate the published contracts in openapi/
	$(BIN)/python -m service.api.contracts $(ARGS)

graphiql: .venv/.dev ## Rebuild the GraphiQL page from its pinned npm packages
	$(BIN)/python -m tests.stores.node service/api/graphql/graphiql/source/build.mjs

client: .venv/.dev ## Rebuild the page's copy of the JavaScript client
	$(BIN)/python -m tests.clients.javascript.package

install: .venv/.dev ## Install the project and its development tools into .venv

lock: .venv/.pip ## Pin what pyproject.toml asks for (ARGS=--upgrade for newer versions)
	$(PIP) install uv==$(UV_VERSION)
	$(COMPILE) --extra tracing --group dev -o requirements/dev.txt $(ARGS)
	$(COMPILE) --extra tracing -c requirements/dev.txt -o requirements/image.txt
	$(COMPILE) -c requirements/dev.txt -o requirements/run.txt

.venv/.pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Fairtable needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	@$(PYTHON) -m venv .venv
	@touch $@

.venv/.run .venv/.dev: .venv/.%: requirements/%.txt pyproject.toml .venv/.pip
	@echo "Installing $< into .venv (once)"
	@$(PIP) install --no-deps --no-compile --requirement $< --editable .
	@touch .venv/.run $@
