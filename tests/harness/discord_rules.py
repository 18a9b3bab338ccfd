"""What Discord refuses in a request body, by its OpenAPI file (if at hand) and its documented limits."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from tests.harness.parts import SHARED

SPEC = SHARED / "specs" / "discord-openapi.json"


class Refusal(Exception):
    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code = status, code


def check_schema(method, path, body):
    if validator := _validator(method.lower(), path):
        error = next(validator.iter_errors(_with_text_ids(body)), None)
        _require(error is None, f"{method} {path} breaks the OpenAPI file: {error and error.message[:300]}")


def check_message(body, files=()):
    embeds, rows = body.get("embeds") or [], body.get("components") or []
    if not ((body.get("content") or "").strip() or embeds or rows or files):
        raise Refusal(400, 50006, "Cannot send an empty message")
    _within(body, content=2000, nonce=25)
    _require(len(embeds) <= 10 and len(rows) <= 5 and len(files) <= 10, "too many embeds, rows or files")
    for embed in embeds:
        _within(embed, title=256, description=4096, url=2048)
        _require(embed.get("title") or embed.get("description"), "empty embed")
        _require(embed.get("url", "https://").startswith(("http://", "https://")), "embed url")
    total = sum(_length(embed.get("title")) + _length(embed.get("description")) for embed in embeds)
    _require(total <= 6000, "embeds over 6000 characters")
    _check_rows(rows)
    for attachment in body.get("attachments") or []:
        _within(attachment, description=1024)
    if sum(len(file.content) for file in files) > 10 * 2**20:
        raise Refusal(413, 40005, "Request entity too large")


def check_callback(kind, data):
    if kind in (4, 7):
        check_message(data)
    elif kind == 8:
        _require(len(data["choices"]) <= 25, "over 25 choices")
        for choice in data["choices"]:
            _within(choice, name=100, value=100)
            _require(choice["name"].strip(), "empty choice")
    elif kind == 9:
        _within(data, title=45, custom_id=100)
        for row in data["components"]:
            _within(row["components"][0], label=45, placeholder=100, custom_id=100)


def check_commands(commands):
    for command in commands:
        for part in [command, *command.get("options", [])]:
            _within(part, name=32, description=100)
            _require(
                bool(part.get("description")) == (part is not command or part["type"] == 1), "description"
            )


def _check_rows(rows):
    ids = [control["custom_id"] for row in rows for control in row["components"]]
    _require(len(ids) == len(set(ids)), "a custom id stands twice")
    for row in rows:
        kinds = [control["type"] for control in row["components"]]
        _require(kinds == [3] or (set(kinds) == {2} and len(kinds) <= 5), "a row is 5 buttons or 1 menu")
        for control in row["components"]:
            _within(control, custom_id=100, label=80, placeholder=150)
            if control["type"] == 2:
                _require(control.get("label"), "a button without a label")
                continue
            values = [option["value"] for option in control["options"]]
            _require(1 <= len(values) == len(set(values)) <= 25, "a menu is 1 to 25 different choices")
            for option in control["options"]:
                _within(option, label=100, value=100)


def _length(words):
    return len((words or "").encode("utf-16-le")) // 2


def _within(holder, **limits):
    for key, limit in limits.items():
        _require(_length(holder.get(key)) <= limit, f"{key} over {limit} characters")


def _require(holds, problem):
    if not holds:
        raise Refusal(400, 50035, f"Invalid Form Body: {problem}")


def _with_text_ids(value, key=""):
    """Discord takes ids as numbers too, which discord.py sends; the OpenAPI file has only strings."""
    if isinstance(value, dict):
        return {name: _with_text_ids(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_text_ids(inner) for inner in value]
    return str(value) if isinstance(value, int) and (key == "id" or key.endswith("_id")) else value


@cache
def _spec():
    return json.loads(SPEC.read_text()) if SPEC.exists() else None


@cache
def _validator(method, path):
    if (spec := _spec()) is None:
        return None
    schema = spec["paths"][path][method]["requestBody"]["content"]["application/json"]["schema"]
    return Draft202012Validator({**schema, "components": spec["components"]})
