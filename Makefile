PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint

setup: .venv/.ready

.venv/.ready: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python scripts/install_pipeline.py de_core_news_md
	touch $@

demo: setup
	$(BIN)/anasample resolve --text "Die Ärztin parkt ihren Wagen. Sie ist spät dran, denn er sprang nicht an."

test: setup
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
