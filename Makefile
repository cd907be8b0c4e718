PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# The extras are installed uncompiled. With no bytecode kept, each process would compile PyTorch anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint

demo: .venv/.base
	$(BIN)/anasample resolve --text "Die Ärztin parkt ihren Wagen. Sie ist spät dran, denn er sprang nicht an."

test: .venv/.extra-test
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile

lint: .venv/.extra-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.base: pyproject.toml
	test -d $(BIN) || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python scripts/install_pipeline.py de_core_news_md
	touch $@

# The extra `dev` includes `test`.
.venv/.extra-%: .venv/.base
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[$*]'
	touch $@ .venv/.extra-test
