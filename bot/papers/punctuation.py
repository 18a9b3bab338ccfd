"""What authors type for dashes, quotes and emphasis, and what copying does to their text."""

import re

# Pages that render LaTeX lose the backslash when copied. These names are no words, or not in this place.
_BARE_COMMAND = re.compile(
    r"times(?<=[\d$]times)(?![A-Za-z])|pm(?<=\dpm)(?=\d)|approx(?<![\\A-Za-z]approx)(?=\d)|"
    r"(?:[lc]dots|infty|varepsilon|widetilde|rightarrow|math(?:bb|cal|bf|rm))(?![a-z])"
)
_BARE_FENCE = re.compile(r"(?<!\\)(?<!backslash\{\})(?:left(?=\()|right(?=\)))")
_BARE_HINT = ("times", "pm", "approx", "dots", "infty", "varepsilon", "widetilde", "rightarrow", "math")


def before_latex(text: str) -> str:
    """Marks that mean themselves once LaTeX has escaped them, and so are read first."""
    if any(hint in text for hint in _BARE_HINT):
        text = _BARE_COMMAND.sub(_with_backslash, text)
    if "left(" in text and "right)" in text:
        text = _BARE_FENCE.sub("", text)
    if "~" in text:
        text = re.sub(r"~(?<=[A-Za-z.,]~)(?=[A-Za-z(\[])", " ", text)
    if " _" in text:
        text = re.sub(r" _([A-Za-z][\w -]{0,80}?[A-Za-z])_(?![\w{])", r" \1", text)
    return text


def _with_backslash(name: re.Match[str]) -> str:
    before = name.string[max(0, name.start() - 20) : name.start()]
    is_part_of_word = re.search(r"\\(?:[A-Za-z]*|textbackslash\{\})$|[A-Za-z]$", before)
    if is_part_of_word:
        return name[0]
    return f"\\{name[0]}"


def typeset(text: str) -> str:
    if "--" in text:
        text = re.sub(r"(?<=[\w )\"])-{3,4}(?=[\w (])", "—", text).replace(" -- ", " – ")
        # Between ordinary words it is a pause; between numbers or names, a span.
        text = re.sub(r"(\b[A-Za-z][a-z]*)-- ?(?=[a-z])", r"\1—", text)
        text = re.sub(r"(?<=[\w%])--(?=\w)", "–", text)
    if "`" in text:
        text = re.sub(r"``([^`]{1,300}?)(?:''|\"|”)", r"“\1”", text)
        text = re.sub(r"(?<![\w`])`([^`]{1,100})`(?![\w`])", r"\1", text)
        text = re.sub(r"(?<![\w`])`([^`]{1,100}?)['’](?!\w)", r"‘\1’", text)
    return text
