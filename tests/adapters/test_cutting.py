from hypothesis import given
from hypothesis import strategies as st

from adapters.truncation import cut, cut_spans, split_spans, utf16_length
from bot.chat.reply import Span, bold, plain, text


def escaped_length(spans):
    return sum(len(span.text.replace("&", "&amp;")) + 2 * span.bold + len(span.url or "") for span in spans)


def test_text_that_fits_is_left_alone():
    assert cut("sparse attention", 16) == "sparse attention"


def test_cut_falls_at_a_word():
    assert cut("sparse attention for long inputs", 22) == "sparse attention for…"


def test_emoji_count_twice_and_stay_whole():
    scientist = "👩\u200d🔬"
    assert utf16_length(scientist) == 5
    assert cut(scientist * 4, 14) == scientist * 2 + "…"


def test_limit_holds_after_escaping_and_emphasis_is_kept():
    assert cut_spans(text(bold("Q & A & more"), " words"), 13, escaped_length) == text(bold("Q & A"), "…")


def test_split_prefers_line_ends():
    pieces = split_spans(text("one two three\nfour five six"), 20, escaped_length)
    assert [plain(piece) for piece in pieces] == ["one two three", "four five six"]


def test_address_over_the_limit_leaves_its_label():
    assert split_spans((Span("PDF", url="https://example.org/" + "x" * 99),), 20, escaped_length) == [
        text("PDF")
    ]


@given(
    st.lists(st.builds(Span, st.text("ab& \n\u0301", max_size=60), bold=st.booleans()), max_size=5).map(
        tuple
    ),
    st.integers(10, 50),
)
def test_pieces_fit_and_lose_only_white_space(spans, limit):
    pieces = split_spans(spans, limit, escaped_length)
    assert all(escaped_length(piece) <= limit for piece in pieces)
    assert "".join("".join(map(plain, pieces)).split()) == "".join(plain(spans).split())
    assert escaped_length(cut_spans(spans, limit, escaped_length)) <= limit
