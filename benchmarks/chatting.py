"""Times chat commands on the parts that `paperbot serve` runs, from the text to the finished Reply.

Run in a process of its own, for its memory, with lists of typed commands as JSON on standard input.
"""

import json
import sys
from collections import Counter
from itertools import count

from adapters.cli.settings import load_settings
from benchmarks.timing import peak_megabytes, seconds_each
from bot.chat.request import Kind, Request
from bot.chat.router import Chat
from bot.store.scope import Channel, Person
from tests.harness.parts import serving


def main() -> None:
    outcomes = Counter[str]()

    def check(kind: str, outcome: str, seconds: float) -> None:
        outcomes[outcome] += 1

    with serving(load_settings()) as parts:
        chat, channels = Chat(parts.backend, observe=check), count()
        assert parts.library.snapshot().neighbours, "Chroma is not in use"
        parts.texts.index_next(parts.library.snapshot().embedder)

        def send(typed: str) -> None:
            command, _, text = typed.removeprefix("/").partition(" ")
            # A new channel each time, so that /daily has to pick.
            channel = Channel("slack", "benchmark", f"{id(chat)}-{next(channels)}")
            person = Person("slack", "benchmark", "reader")
            chat.handle(
                Request(kind=Kind.COMMAND, command=command, text=text, person=person, channel=channel)
            )

        measured = {}
        for name, commands in json.load(sys.stdin).items():
            measured[name] = {"seconds": seconds_each(send, commands), "megabytes": peak_megabytes()}
        # "Not in this library" counts as refused, and is the answer to a few.
        assert outcomes.keys() <= {"ok", "refused"}, outcomes
        assert outcomes["refused"] < outcomes["ok"] / 5, outcomes
        print(f"Outcomes: {dict(outcomes)}", file=sys.stderr)
        json.dump(measured, sys.stdout)


if __name__ == "__main__":
    main()
