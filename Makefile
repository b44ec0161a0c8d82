# Each target sets up $(VENV) at the versions in requirements.lock. All it takes is Python 3.11 or later.

VENV ?= .venv
PYTHON ?= python3
UV ?= uv

BIN := $(VENV)/bin
INSTALL := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
COMPILE := $(UV) pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make lock"

.PHONY: demo test bench bench-edits bench-edits-packages bench-tasks bench-watch bench-kills lock

demo: $(VENV)/.installed
	"$(BIN)/wellworn" demo

# Tests spend much of their time waiting, so there are more workers than a small machine has cores.
# Tests start thousands of processes, each of which would compile the source where Python may write no bytecode.
test: $(VENV)/.installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/pyright" --pythonpath "$(BIN)/python"
	"$(BIN)/python" -m compileall -q cli compiler explorer runtime scheduler server
	"$(BIN)/pytest" -n 5 --dist worksteal

# Needs nginx, and about 20 minutes. The peers get an environment of their own.
bench: $(VENV)/.installed $(VENV)-peers/.installed
	"$(BIN)/python" benchmarks/replay.py "$(VENV)-peers/bin/python"
	"$(BIN)/python" benchmarks/commands.py
	"$(BIN)/python" benchmarks/browser.py
	"$(BIN)/python" benchmarks/monitors.py "$(VENV)-peers/bin/python"

# Needs micromamba, and the Debian packages below. For other edits: make bench-edits OPTIONS='--seed 2'
bench-edits: $(VENV)-edits/.installed
	"$(VENV)-edits/bin/python" benchmarks/edits $(OPTIONS)

# Needs the same. It waits for some minutes, so that clocks move.
bench-watch: $(VENV)-edits/.installed
	"$(VENV)-edits/bin/python" benchmarks/edits/watching.py $(OPTIONS)

# Needs the same. It plays a model's recorded replies; to ask one: make bench-tasks OPTIONS='--model openai:MODEL_ID'
bench-tasks: $(VENV)-edits/.installed
	PYTHONPATH=benchmarks/edits:tests/support "$(VENV)-edits/bin/python" benchmarks/tasks $(OPTIONS)

# Linux only. Needs Chromium. For other moments: make bench-kills OPTIONS='--seed 2'
bench-kills: $(VENV)/.installed-dev
	"$(BIN)/python" benchmarks/kills $(OPTIONS)

# As root, on Debian 12. Debian may start Apache and MariaDB as services; the benchmark uses neither service.
bench-edits-packages:
	apt-get install --yes --no-install-recommends php-cli php-mysql php-sqlite3 mariadb-server mediawiki wordpress \
		wordpress-theme-twentytwentyone wordpress-theme-twentytwentytwo wordpress-theme-twentytwentythree \
		redmine redmine-sqlite thin

# Follows pyproject.toml and keeps the versions that still fit. For newer ones: make lock UPGRADE=--upgrade
lock:
	$(COMPILE) $(UPGRADE) --all-extras --group dev --output-file requirements.lock

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv "$(VENV)" || { rm -f "$@"; exit 1; }

$(VENV)/.installed: pyproject.toml requirements.lock | $(VENV)/pyvenv.cfg
	$(INSTALL) --constraint requirements.lock --editable .
	@touch "$@"

$(VENV)/.installed-dev: $(VENV)/.installed
	$(INSTALL) --requirement requirements.lock
	@touch "$@"

$(VENV)-peers/.installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv "$(@D)"
	"$(@D)/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$<"
	@touch "$@"

$(VENV)-edits/.installed: benchmarks/edits/requirements.txt pyproject.toml requirements.lock
	$(PYTHON) -m venv "$(@D)"
	"$(@D)/bin/python" -m pip install --quiet --disable-pip-version-check --constraint requirements.lock \
		--editable . --requirement "$<"
	"$(@D)/bin/python" -m pip install --quiet --disable-pip-version-check 'setuptools<81' # Trac imports pkg_resources.
	micromamba create --quiet --yes --prefix "$(abspath $(@D))/gitea" --channel conda-forge gitea=1.25.5
	@touch "$@"
