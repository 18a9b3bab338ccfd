"""Results go to standard output; progress and notes to standard error."""

import json
import sys
from collections.abc import Iterator
from typing import Any

from adapters.printable import printable


def result(text: str) -> None:
    print(printable(text), flush=True)


def json_result(values: dict[str, Any]) -> None:
    # Escaped, as some readers of lines also break at U+2028.
    print(json.dumps(values), flush=True)


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def input_lines() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", errors="replace").strip()
