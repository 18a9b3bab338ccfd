PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

# The tests start many processes, which would each compile what they import.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-lab check install lock models

# Serves Slack and Discord if their tokens are set, and otherwise chats in the terminal.
run: $(READY)
ifdef PAPERS
	@$(BIN)/paperbot ingest "$(patsubst ~/%,$(HOME)/%,$(PAPERS))"
endif
	@$(BIN)/paperbot serve --or-chat

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not lab"

# Scores conversations on 8,694 papers. The first run embeds them.
test-lab: $(READY)
	$(BIN)/pytest -m lab

check: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)

# Refits every set of weights in the package. The first run embeds the benchmarks' libraries, for hours.
# Confidence comes last, as it reads its queries with the intent model.
models: $(READY)
	$(BIN)/python -m training.intents
	$(BIN)/python -m training.sentence_roles
	$(BIN)/python -m training.facts
	$(BIN)/python -m training.passages
	$(BIN)/python -m training.areas
	$(BIN)/python -m training.relevance
	$(BIN)/python -m training.confidence

lock: $(READY)
	$(PYTHON) scripts/setup.py --lock

$(READY): requirements.lock pyproject.toml scripts/setup.py
	@$(PYTHON) scripts/setup.py
	@touch $@
