"""LaTeX, as authors type it into web forms, to Unicode, and plain text back to LaTeX.

pylatexenc gives the symbols. Its parser is not used: it takes "%" for a comment and a price for
mathematics, drops the authors' own macros, and is too slow for a large library.
"""

import re
import unicodedata
from functools import cache
from itertools import pairwise

from bot.papers.latex_commands import (
    ACCENTS,
    ALPHABETS,
    DROPPED_WITH_ARGUMENT,
    OPERATORS,
    SILENT,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    SYMBOLS,
    TEXT_STYLES,
)

_MAX_DEPTH = 40
# In tokens, for the end of an optional argument.
_LOOK_AHEAD = 12
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|[{}^_~]|\s+|[^\\{}^_~\s]+|\\", re.DOTALL)
_DELIMITER = re.compile(r"\\\((.{1,500}?)\\\)|\\\[(.{1,500}?)\\\]|\\.|\$+", re.DOTALL)
_CLOSING_DOLLAR = re.compile(r"((?:[^$\\]|\\.){1,600}+)\$", re.DOTALL)
_PROSE = re.compile(r"(?<![\\\w{])[A-Za-z]{2,}[,.;]? [A-Za-z]{2,}|[.!?] [A-Z]")
_ESCAPES = str.maketrans(
    {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # BibTeX counts braces even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    # In braces, so that it is not taken for the escaped mathematics that Zotero writes.
    | {"$": r"{\$}"}
    | {special: f"\\{special}" for special in "%&#_"}
)
# Stands in for a dollar sign that opens or closes mathematics.
_MATH = "\x01"
# Either side of an operator's name: a space next to a letter, as in "n log n", and else nothing.
_GAP = "\x02"


def escape(text: str) -> str:
    """LaTeX that typesets as this text, and that to_unicode turns back into it."""
    return text.translate(_ESCAPES)


def to_unicode(text: str) -> str:
    if not ("\\" in text or "$" in text or "{" in text):
        return text
    # OpenReview's Markdown makes authors double the backslash.
    text = re.sub(r"\\\\(?=[$%{}_&#|])", r"\\", text)
    text = re.sub(r"[ ~](?=\\citep\b)", "", text)
    text = _mark_math(text.replace(_MATH, ""))
    tokens = []
    for part in re.split(f"({_MATH})", text):
        tokens += _TOKEN.findall(part)
    rendered = re.sub(rf"(?<=[\w)]){_GAP}+(?=[^\W²³¹⁰-₟])", " ", _Renderer(tokens).run())
    return unicodedata.normalize("NFC", rendered.replace(_GAP, ""))


def _mark_math(text: str) -> str:
    parts = []
    position = 0
    while found := _DELIMITER.search(text, position):
        parts.append(text[position : found.start()])
        position = found.end()
        delimiter = found[0]
        is_dollar = delimiter.startswith("$")
        formula = found[1] or found[2]
        closing = is_dollar and _CLOSING_DOLLAR.match(text, position)
        if closing and _is_formula(closing[1], text[closing.end() : closing.end() + 1]):
            formula = closing[1]
            position = closing.end()
            if len(delimiter) > 1 and text.startswith("$", position):
                position += 1
        if formula:
            parts.append(f"{_MATH}{formula}{_MATH}")
        elif not (is_dollar and text.startswith("\\", position)):
            parts.append(delimiter)
    return "".join(parts) + text[position:]


def _is_formula(inside: str, following: str) -> bool:
    """False for what lies between two prices, as in "$5 or $10"."""
    if inside[0].isdigit() and following.isdigit() and not re.search(r"[\\^_]", inside):
        return False
    if re.fullmatch(r"[\d.,]+ [A-Za-z]+ ", inside):
        return False
    return not _PROSE.search(inside) or "{" in inside or (len(inside) < 60 and not inside[0].isdigit())


@cache
def _symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    symbols = {}
    for macro in get_default_latex_context_db().iter_macro_specs():
        symbol = macro.simplify_repl
        if isinstance(symbol, str) and 0 < len(symbol) <= 2 and "%" not in symbol:
            symbols[macro.macroname] = symbol
    return symbols | SYMBOLS


def _bracketed(term: str) -> str:
    if re.fullmatch(r"√?[\w.\u0300-\u036f∞*]*|\w*\([^()]*\)", term):
        return term
    return f"({term})"


def _script(mark: str, term: str) -> str:
    """A superscript ("^") or subscript ("_"), in raised or lowered characters where Unicode has them."""
    table = SUPERSCRIPTS if mark == "^" else SUBSCRIPTS
    tight = term.replace(" ", "")
    is_word = len(tight) > 2 and tight.isalpha()
    if not is_word and set(tight) <= table.keys():
        return "".join(table[character] for character in tight)
    if mark == "^" and tight in ("st", "nd", "rd", "th"):
        return tight
    return mark + _bracketed(term)


def _in_alphabet(alphabet: str, letter: str) -> str:
    if len(letter) != 1 or not letter.isupper():
        return letter
    for prefix in (alphabet, f"MATHEMATICAL {alphabet}"):
        try:
            return unicodedata.lookup(f"{prefix} CAPITAL {letter}")
        except KeyError:
            continue
    return letter


class _Renderer:
    def __init__(self, tokens: list[str]) -> None:
        # A stack, with the next token on top.
        self._tokens = tokens[::-1]
        self._in_math = False
        self._depth = 0
        self._before = self._current = ""

    def run(self) -> str:
        parts = []
        while self._tokens:
            parts.append(self._next())
        return "".join(parts)

    def _peek(self) -> str:
        if not self._tokens:
            return ""
        return self._tokens[-1]

    def _skip_space(self) -> None:
        if self._peek().isspace():
            self._tokens.pop()

    def _next(self) -> str:
        token = self._tokens.pop()
        self._before = self._current
        self._current = token
        if token == _MATH:
            self._in_math = not self._in_math
            return ""
        if token[0] not in "\\{}^_~" or self._depth > _MAX_DEPTH:
            return token
        self._depth += 1
        rendered = self._special(token)
        self._depth -= 1
        return rendered

    def _special(self, token: str) -> str:
        if token[0] == "\\":
            return self._command(token[1:])
        if token == "{":
            group = self._group()
            is_set = not self._in_math and re.fullmatch(r"[^A-Z,][^,]{0,20},.{0,30}[^,]", group)
            if is_set:
                return f"{{{group}}}"
            return group
        if token == "}":
            return ""
        if token == "~":
            means_about = not self._in_math and self._peek()[:1].isdigit()
            if means_about:
                return "~"
            return " "
        if self._in_math or self._peek() == "{":
            return _script(token, self._argument())
        return token

    def _group(self) -> str:
        parts = []
        began_in_math = self._in_math
        while self._tokens and self._peek() != "}":
            if began_in_math and not self._in_math:
                break
            parts.append(self._next())
        if self._peek() == "}":
            self._tokens.pop()
        return "".join(parts)

    def _braced_argument(self) -> str:
        if self._peek() != "{":
            return ""
        return self._argument()

    def _argument(self) -> str:
        self._skip_space()
        token = self._peek()
        if token in ("", "}", _MATH):
            return ""
        if token[0] == "\\":
            return self._next().strip()
        self._tokens.pop()
        if token == "{":
            return self._group()
        if len(token) > 1:
            self._tokens.append(token[1:])
        return token[0]

    def _option(self) -> str:
        """An argument in square brackets, which one in braces must follow."""
        if not self._peek().startswith("["):
            return ""
        upcoming = reversed(self._tokens[-_LOOK_AHEAD:])
        option = ""
        for count, (token, following) in enumerate(pairwise(upcoming), 1):
            option += token
            if token.endswith("]") and following == "{":
                del self._tokens[-count:]
                return option[1:-1]
        return ""

    def _command(self, name: str) -> str:
        if name in ACCENTS:
            return self._accent(name)
        if name in SILENT:
            if name in ("left", "right") and self._peek().startswith("."):
                self._argument()
            elif name.isalpha():
                self._skip_space()
            return ""
        if name in OPERATORS:
            return f"{_GAP}{name}{_GAP}"
        rendered = self._with_arguments(name)
        if rendered is not None:
            return rendered
        if name in _symbols():
            return self._symbol(name)
        if not name.isalpha():
            return name
        if self._is_line_break(name):
            return " " + name.removeprefix("n")
        # An author's own macro: its argument is the text, or else its name is the best guess.
        return self._braced_argument() or name

    def _symbol(self, name: str) -> str:
        symbol = _symbols()[name]
        if name in ("ss", "o", "O", "l", "L", "ae", "oe", "aa", "AA", "i") and not self._in_math:
            self._skip_space()
        if self._is_lopsided(symbol):
            return f" {symbol}"
        return symbol

    def _is_line_break(self, name: str) -> bool:
        """A script wrote it as "\\n", and the next word follows at once."""
        if re.match("n(?:[A-Z][a-z]|$)", name):
            return True
        follows_word = self._before[-1:].isalpha()
        return name.startswith("n") and follows_word and not self._in_math and self._peek() != "{"

    def _is_lopsided(self, symbol: str) -> bool:
        """In "a\\in B" the space only ends the command, but it would show on one side of the sign."""
        is_sign = (
            self._in_math and len(symbol) == 1 and (symbol in "·~" or unicodedata.category(symbol) == "Sm")
        )
        has_operand = self._before not in (_MATH, "") and self._before[-1] not in "([_^"
        return is_sign and has_operand and self._peek().isspace() and self._tokens[-2:-1] != [_MATH]

    def _accent(self, name: str) -> str:
        letters = self._argument().replace("ı", "i")
        if not letters and name in "~^":
            return name
        if not letters:
            return ""
        if name == "~" and letters[0].isdigit():
            return f"~{letters}"
        return letters[0] + ACCENTS[name] + letters[1:]

    def _with_arguments(self, name: str) -> str | None:
        if name in TEXT_STYLES:
            was_in_math = self._in_math
            if name.startswith("text"):
                self._in_math = False
            text = self._argument()
            self._in_math = was_in_math
            return text
        if name in ALPHABETS:
            return _in_alphabet(ALPHABETS[name], self._argument())
        if name in DROPPED_WITH_ARGUMENT:
            self._option()
            self._argument()
            return ""
        if name in ("frac", "dfrac", "tfrac", "nicefrac", "sfrac"):
            numerator = _bracketed(self._argument().strip())
            denominator = _bracketed(self._argument().strip())
            return f"{numerator}/{denominator}"
        if name == "binom":
            return f"C({self._argument()}, {self._argument()})"
        if name == "sqrt":
            degree = _script("^", self._option())
            radicand = _bracketed(self._argument().strip())
            return f"{degree}√{radicand}"
        if name == "textsuperscript":
            return _script("^", self._argument())
        if name == "textsubscript":
            return _script("_", self._argument())
        if name in ("footnote", "thanks"):
            return f" ({self._argument().strip()})"
        if name in ("cite", "citet", "citealp", "citealt", "citeauthor", "newcite"):
            self._option()
            return f" [{self._argument()}]"
        if name == "href":
            return labelled_link(self._argument(), self._braced_argument())
        return None


def labelled_link(link: str, label: str) -> str:
    """A link stays bare, after its label if that says something else."""
    if not label.strip() or not link or "/" in label or label in link:
        return link or label
    return f"{label} ({link})"
