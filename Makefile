# Each target makes its own virtual environment, and makes it again when the dependencies change.
PYTHON ?= python3
ARGS ?=

.PHONY: run test lint lint-scripts benchmark

run: .venv-run/installed
	.venv-run/bin/python -m core.cli $(ARGS)

# The tests start dozens of processes, which would each compile the lab if Python is told to write no bytecode.
test: .venv-test/installed
	.venv-test/bin/python -m compileall -q core ui
	.venv-test/bin/python -m pytest --numprocesses 2 --dist loadgroup $(ARGS)

lint: .venv-test/installed
	.venv-test/bin/ruff check .
	.venv-test/bin/ruff format --check .
	.venv-test/bin/mypy
	.venv-test/bin/lint-imports --no-cache

# The only target that needs Node.
lint-scripts: .ci/node_modules/installed
	.ci/node_modules/.bin/eslint --config .ci/eslint.config.mjs --max-warnings 0 .

benchmark: .venv-benchmark/installed
	.venv-benchmark/bin/python -m benchmarks $(ARGS)

.venv-test/installed: EXTRAS = [test,lint]
.venv-benchmark/installed: EXTRAS = [benchmark]

.venv-%/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/python -m pip install --quiet --disable-pip-version-check --editable ".$(EXTRAS)"
	touch $@

.ci/node_modules/installed: .ci/package.json
	npm install --prefix .ci --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@
