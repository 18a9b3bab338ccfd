"""What Slack refuses in a message, and what it would make of the text. Written apart from the renderer."""

import html
import re

_LINK = re.compile(r"<(https?://[^<>|\s]+)(?:\|([^<>]*))?>")
_RICH_RUNS = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")
_STYLE_MARKS = {"bold": "*", "italic": "_", "code": "`"}
_INVISIBLE = str.maketrans("", "", "\u200b\u2060")


class Refused(Exception):
    """Its argument is Slack's error code."""

    def __init__(self, code, detail=""):
        super().__init__(f"{code} {detail}".strip())
        self.code = code


def check_message(body):
    if not body.get("text") and not body.get("blocks"):
        raise Refused("no_text")
    if _length(body.get("text") or "") > 4000:
        raise Refused("msg_too_long")
    check_blocks(body.get("blocks") or [])


def check_blocks(blocks, most=50):
    _require(len(blocks) <= most, "too many blocks")
    block_ids = [block["block_id"] for block in blocks if "block_id" in block]
    _require(len(set(block_ids)) == len(block_ids), "a block_id is repeated")
    for block in blocks:
        match block.get("type"):
            case "section":
                _check_text(block.get("text"), 3000, "mrkdwn")
                for field in block.get("fields", ()):
                    _check_text(field, 2000, "mrkdwn")
            case "rich_text":
                _check_rich_text(block["elements"])
            case "context":
                _require(1 <= len(block["elements"]) <= 10, "a context holds 1 to 10 elements")
                for element in block["elements"]:
                    _check_text(element, 3000, "mrkdwn")
            case "actions":
                _check_actions(block["elements"])
            case "input":
                _check_text(block.get("label"), 2000)
            case other:
                raise Refused("invalid_blocks", f"unsupported type {other}")
    if sum(_length(text["text"]) for text in text_objects(blocks)) > 12_000:
        raise Refused("msg_blocks_too_long")


def check_preview(blocks):
    _require(all(block["type"] != "rich_text" for block in blocks), "a link preview takes no rich text")
    check_blocks(blocks)


def check_modal(view):
    for key in ("title", "submit", "close"):
        _check_text(view.get(key), 24)
    _require(len(view.get("private_metadata", "")) <= 3000, "private_metadata is too long")
    _require(len(view.get("callback_id", "")) <= 255, "callback_id is too long")
    check_blocks(view["blocks"], most=100)


def text_objects(node):
    """Each run of text. That of a rich text block has its `elements`, and all their words as `text`."""
    if isinstance(node, dict) and node.get("type") in ("mrkdwn", "plain_text"):
        yield node
    elif isinstance(node, dict) and node.get("type") in _RICH_RUNS:
        yield node | {"text": "".join(element["text"] for element in node["elements"])}
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from text_objects(child)


def words_of(text):
    """A run of text as a person reads it."""
    if text["type"] == "mrkdwn":
        return readable(text["text"])
    if text["type"] == "plain_text":
        return _without_entities(text["text"])
    return text["text"]


def markup_of(text):
    """A run of text as mrkdwn, with a backslash before each mark that is only text."""
    if text["type"] == "mrkdwn":
        return text["text"]
    marked = ""
    for element in text.get("elements", [text]):
        marks = "".join(_STYLE_MARKS[style] for style in element.get("style", ()))
        marked += marks + re.sub(r"[*_~`]", r"\\\g<0>", element["text"]) + marks[::-1]
    if text["type"] == "rich_text_quote":
        return re.sub("^", "> ", marked, flags=re.M)
    return marked


def pings(body):
    """Whatever in a message Slack would turn into a mention."""
    found = re.findall(r"<[@!#][^>]*>", body.get("text") or "")
    for text in text_objects(body.get("blocks") or []):
        if text["type"] in _RICH_RUNS:
            found += [element for element in text["elements"] if element["type"] not in ("text", "link")]
            continue
        found += re.findall(r"<[@!#][^>]*>", text["text"])
        if text["type"] == "mrkdwn" and not text.get("verbatim"):
            found += re.findall(r"@(?:here|channel|everyone)", text["text"])
    return found


def links(blocks):
    found = []
    for text in text_objects(blocks):
        if text["type"] in _RICH_RUNS:
            found += [element["url"] for element in text["elements"] if element["type"] == "link"]
        else:
            found += [html.unescape(url) for url, _ in _LINK.findall(text["text"])]
    return found


def readable(marked):
    """mrkdwn as a person reads it: links by their labels, and paired marks gone."""
    words = _LINK.sub(lambda link: link[2] or link[1], marked)
    words = re.sub(r"^> ", "", words, flags=re.M)
    parts = re.split(r"```(.*?)```|`([^`\n]+)`", words, flags=re.S)
    for at in range(0, len(parts), 3):
        for mark in map(re.escape, "*_~"):
            edge = "A-Za-z0-9"
            parts[at] = re.sub(rf"(?<![{edge}]){mark}(\S(?:.*?\S)??){mark}(?![{edge}])", r"\1", parts[at])
    return _without_entities("".join(filter(None, parts)).translate(_INVISIBLE))


def _without_entities(words):
    return words.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _check_rich_text(runs):
    _require(runs, "a rich text block is empty")
    for run in runs:
        _require(run["type"] in _RICH_RUNS and run["elements"], "bad run of rich text")
        for element in run["elements"]:
            _require(element["text"], "an element of rich text is empty")
            _require(element["type"] != "link" or element["url"], "a link has no address")
            _require(set(element.get("style", ())) <= set(_STYLE_MARKS), "unknown style")


def _check_actions(elements):
    _require(1 <= len(elements) <= 25, "an actions block holds 1 to 25 elements")
    ids = [element["action_id"] for element in elements]
    _require(len(set(ids)) == len(ids) and all(len(id_) <= 255 for id_ in ids), "bad or repeated action_id")
    for element in elements:
        if element["type"] == "button":
            _check_text(element["text"], 75)
            _require(1 <= len(element.get("value", " ")) <= 2000, "bad button value")
            continue
        _require(element["type"] == "static_select", "unsupported element")
        _check_text(element["placeholder"], 150)
        values = [option["value"] for option in element["options"]]
        _require(1 <= len(values) <= 100 and len(set(values)) == len(values), "bad options")
        for option in element["options"]:
            _check_text(option["text"], 75)
            _require(len(option["value"]) <= 150, "an option's value is too long")


def _check_text(text, most, also=None):
    _require(isinstance(text, dict) and text.get("type") in ("plain_text", also), "bad text object")
    _require(text["text"].strip() and _length(text["text"]) <= most, f"text must be 1 to {most} characters")


def _length(string):
    try:
        return len(string.encode("utf-16-le")) // 2
    except UnicodeEncodeError:
        raise Refused("invalid_json") from None


def _require(condition, detail):
    if not condition:
        raise Refused("invalid_blocks", detail)
