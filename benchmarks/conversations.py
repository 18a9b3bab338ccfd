"""Scores conversations by the rules of ../shared/conversations/judge, in the groups that have targets.

python -m benchmarks.conversations [CONVERSATIONS]

conversations.jsonl, beside this file, has 150 model-written messages that nothing is fitted to.
"""

import json
import runpy
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.libraries import kept_settings
from benchmarks.tables import print_table
from bot.chat.handlers import HANDLERS
from bot.intents.actions import Action
from bot.stored_values import stored_name
from tests.harness.parts import SHARED

DEVELOPMENT = SHARED / "conversations" / "development.jsonl"
# Kinds that are scored only by whether they reach an intent of theirs.
INTENTS = {
    "summary": {"summarize", "abstract", "ask"},
    "compare": {"compare"},
    "overview": {"overview", "research"},
}

_ACTIONS = {stored_name(kind) for kind in HANDLERS if issubclass(kind, Action)}


def scores(path: Path) -> dict[str, list[bool]]:
    judge = runpy.run_path(str(SHARED / "conversations" / "judge"))
    conversations = [json.loads(line)["turns"] for line in path.read_text("utf-8").splitlines()]
    lines = [turn["say"] for turns in conversations for turn in turns]
    with tempfile.TemporaryDirectory() as folder:
        data = shutil.copytree(kept_settings("lab").paperbot_data_dir, Path(folder) / "data")
        replies = iter(judge["converse"](str(Path(sys.executable).with_name("paperbot")), data, lines))
    groups = defaultdict(list)
    for turns in conversations:
        earlier = []
        for number, turn in enumerate(turns):
            earlier.append(reply := next(replies))
            kind, intents = turn["kind"], set((reply["intent"] or "").split("+"))
            if kind != "action":
                groups["taken for an action"].append(bool(intents & _ACTIONS))
            if kind in INTENTS:
                groups["summary, compare, overview: the right intent"].append(bool(intents & INTENTS[kind]))
            elif not turn.get("unchecked") and not turn.get("needs_fulltext"):
                for group in ("all", kind, *(["later turns"] if number else [])):
                    groups[group].append(judge["fault"](turn, reply, earlier) is None)
    return groups


def main() -> None:
    groups = scores(Path(sys.argv[1]) if sys.argv[1:] else DEVELOPMENT)
    rows = [[name, f"{sum(v)} of {len(v)}", f"{sum(v) / len(v):.1%}"] for name, v in sorted(groups.items())]
    print_table("Conversations", ["", "messages", "share"], rows)


if __name__ == "__main__":
    main()
