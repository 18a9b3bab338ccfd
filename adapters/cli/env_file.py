"""Changes settings in a `.env` file, and leaves its other lines as they are."""

import codecs
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values, set_key


def update_env_file(path: Path, values: Mapping[str, str]) -> None:
    """Only its owner can read the file afterwards."""
    path = path.resolve()
    path.touch(0o600)
    path.chmod(0o600)
    present = dotenv_values(path, encoding="utf-8-sig")
    # python-dotenv would write a byte order mark back, which Docker cannot read.
    if path.read_bytes().startswith(codecs.BOM_UTF8):
        path.write_text(path.read_text("utf-8-sig"), "utf-8")
    for name, value in values.items():
        # Docker's --env-file takes quotes as part of the value, so tokens go without.
        quoting = "never" if re.fullmatch(r"[\w.:/+=@-]*", value) else "always"
        # The file may have the name in another case.
        spellings = [key for key in present if key.upper() == name]
        if value and not spellings:
            spellings = [name]
        for spelling in spellings:
            set_key(path, spelling, value, quote_mode=quoting)
