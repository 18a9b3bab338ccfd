import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.slack.markup import typed_text
from adapters.slack.render import modal, render
from bot.chat.button_ids import button
from bot.chat.reply import (
    Button,
    Buttons,
    Card,
    Form,
    Menu,
    Paragraph,
    Reply,
    SideBySide,
    Span,
    bold,
    code,
    note,
    text,
)
from tests.harness.slack_rules import (
    check_message,
    check_modal,
    check_preview,
    links,
    markup_of,
    pings,
    text_objects,
)
from tests.harness.slack_state import Message

HOSTILE = "@everyone <!channel> <@U1> <https://example.org|x> [x](https://example.org) *b* _i_ ~s~ `c` :tada:"
ROW = Buttons((button("Abstract", "abstract", "p1"), button("Save", "save", "p1", primary=True)))


def shown(*blocks, is_preview=False):
    body = render(Reply(blocks), is_preview=is_preview).message
    check_message(body)
    if is_preview:
        check_preview(body["blocks"])
    assert pings(body) == []
    return Message("T1", "C1", "1.0", body)


def test_a_card_is_title_byline_quote_links_and_buttons():
    card = Card(
        "Socks & Sandals",
        "https://example.org/?a=1&b=2",
        "Ada Example · SOCK 2031 · Poster",
        text("We sort ", bold("wet"), " socks."),
        links=text(Span("PDF", url="https://example.org/a.pdf")),
    )
    message = shown(card, ROW)
    assert [block["type"] for block in message.blocks] == ["rich_text", "context", "actions"]
    head, quote = message.blocks[0]["elements"]
    assert head["elements"] == [
        {"type": "link", "url": card.url, "text": "Socks & Sandals", "style": {"bold": True}},
        {"type": "text", "text": "\nAda Example · SOCK 2031 · Poster"},
    ]
    assert markup_of(next(text_objects(quote))) == "> We sort *wet* socks."
    assert render(Reply((card,)), is_preview=True).blocks[0]["text"]["text"] == (
        "*<https://example.org/?a=1&amp;b=2|Socks &amp; Sandals>*\nAda Example · SOCK 2031 · Poster"
    )
    assert message.blocks[1]["elements"][0]["text"] == "<https://example.org/a.pdf|PDF>"
    assert (message.labels, message.body["text"]) == (["Abstract", "Save"], "Socks &amp; Sandals")


def test_huge_parts_are_cut_at_a_word_and_a_long_paragraph_is_kept_whole():
    title = "Unusually lengthy 🧦 " * 20
    authors = ", ".join(f"Author Number{number}" for number in range(300))
    abstract = " ".join(["שלום", "مرحبا", "a<b", "🧦🧦", "sorted"] * 360)
    message = shown(Card(title, "https://example.org", authors), Paragraph(text(abstract[:6000])), ROW)
    assert title.strip() in message.words
    assert re.search(r"(Author|Number\d+,)…\n", message.words)
    long = "Socks are sorted by hue and by size. " * 243
    message = shown(Card(title, None, authors), Paragraph(text(long)), ROW)
    assert message.words.split("\n", 2)[2].split() == long.split()


@pytest.mark.parametrize("count", [1, 12, 200])
def test_an_overlong_reply_keeps_its_controls_and_says_that_it_is_cut(count):
    paragraphs = [Paragraph(text("many words " * (3000 // count)))] * count
    assert not render(Reply((*paragraphs, ROW))).whole
    message = shown(*paragraphs, ROW)
    assert message.labels == ["Abstract", "Save"]
    assert message.words.startswith("many words")
    assert message.words.endswith("Cut to fit Slack.")


@pytest.mark.parametrize("is_preview", [False, True])
def test_hostile_text_stays_text_everywhere(is_preview):
    message = shown(
        Card(HOSTILE, None, HOSTILE, text(HOSTILE), HOSTILE),
        Paragraph(text("> ", HOSTILE, " ", bold(HOSTILE))),
        SideBySide("Method", ("A", "B"), (text(HOSTILE), text("plain"))),
        Buttons((Button(HOSTILE, "1:a"),)),
        Menu(HOSTILE, (Button(HOSTILE, "1:b"),)),
        is_preview=is_preview,
    )
    assert links(message.blocks) == []
    assert message.words.count(HOSTILE) == 7
    parsed = [text["text"] for text in text_objects(message.blocks) if text["type"] == "mrkdwn"]
    assert not re.search(r"@everyone|:tada:|[_~`]|^&gt;", "\n".join(parsed), re.M)
    assert (message.body["mrkdwn"], html.unescape(message.body["text"])) == (False, HOSTILE)


def test_a_title_keeps_its_marks_with_its_link_and_its_weight():
    title = "A* and D*: snake_case_, ~5 to ~9 `ticks`"
    message = shown(
        Card(title, "https://example.org/a"), note("for ", Span(title, url="https://example.org/b"))
    )
    assert message.words == f"{title}\nfor {title}"
    assert links(message.blocks) == ["https://example.org/a", "https://example.org/b"]
    assert message.blocks[0]["elements"][0]["elements"][0]["style"] == {"bold": True}


def test_code_of_several_lines_is_a_box_of_its_own():
    entry = "@misc{a,\n  b = {```c_}\n}"
    (block,) = shown(Paragraph(text("Here:\n", code(entry)))).blocks
    assert [(run["type"], run["text"]) for run in text_objects(block)] == [
        ("rich_text_section", "Here:"),
        ("rich_text_preformatted", entry),
    ]


def test_two_papers_stand_in_columns():
    (block,) = shown(SideBySide("Method", ("A", "B"), (text("sorts"), text("darns")))).blocks
    assert [field["text"] for field in block["fields"]] == ["_A_\nsorts", "_B_\ndarns"]


@pytest.mark.parametrize(
    ("spans", "marked"),
    [
        (text("5 s at 10:45:00"), "5 s at 10:45:00"),
        (text("see", bold(" this "), "now"), "see *this* now"),
        (text("un", bold("bold"), "ed"), "un\u200b*bold*\u200bed"),
        (text(bold("a\nb")), "*a*\n*b*"),
        (text(code("/daily <topic>")), "`/daily &lt;topic&gt;`"),
        (
            text(Span("x", url="https://example.org/a|b> <!here>")),
            "<https://example.org/a%7Cb%3E%20%3C!here%3E|x>",
        ),
        (text(Span("x", url="javascript:alert(1)")), "x"),
        (text("abc\u202edef\x00"), "abcdef"),
    ],
)
def test_small_print(spans, marked):
    (block,) = shown(note(*spans)).blocks
    assert block == {"type": "context", "elements": [{"type": "mrkdwn", "text": marked, "verbatim": True}]}


def test_an_empty_reply_and_a_wordy_form_are_valid():
    assert shown().words == "paperbot"
    assert shown(Paragraph(text("  ")), Card(""), Buttons(()), Menu("", ())).words == "paperbot"
    check_modal(modal(Form("1:question:p1", "long title " * 9, "label " * 999, "hint " * 99), "{}"))


FRAGMENTS = [
    "*",
    "_",
    "~",
    "`",
    "<",
    ">",
    "&",
    "|",
    " ",
    "\n",
    "🧦",
    "word",
    "<!here>",
    "@here",
    "\ud83e",
    "א",
]
words = st.builds(
    lambda parts, times: "".join(parts) * times,
    st.lists(st.sampled_from(FRAGMENTS), max_size=8),
    st.sampled_from([1, 1, 1, 40, 400]),
)
urls = st.none() | words.map(lambda path: "https://example.org/" + path)
texts = st.lists(st.builds(Span, words, st.booleans(), st.booleans(), st.booleans(), urls), max_size=3).map(
    tuple
)
controls = st.lists(st.builds(Button, words, st.integers(0, 60).map("1:a:{}".format)), max_size=30).map(tuple)
blocks = st.one_of(
    st.builds(Paragraph, texts, st.sampled_from(["body", "quote", "note"])),
    st.builds(Card, words, urls, words, texts, words, texts),
    st.builds(Buttons, controls),
    st.builds(Menu, words, controls),
)


@given(st.lists(blocks, max_size=5), st.booleans())
def test_any_reply_is_valid_and_links_only_where_told(blocks, is_preview):
    message = shown(*blocks, is_preview=is_preview)
    assert all(url.startswith("https://example.org/") for url in links(message.blocks))


@given(
    st.lists(st.sampled_from([*FRAGMENTS[:9], "word", "&amp;", "<@U1>"]), max_size=20).map("".join),
    st.sampled_from(["body", "quote", "note"]),
    st.booleans(),
)
def test_plain_text_reads_the_same(typed, style, is_preview):
    message = shown(Paragraph(text(typed), style), is_preview=is_preview)
    assert message.words == (typed.strip() or "paperbot")


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<@UBOT> a &amp;lt; b &lt;sks&gt;", "a &lt; b <sks>"),
        ("ask <@U2> or <@U3|bo> in <#C1|lab> <!here>", "ask @U2 or @bo in #lab @here"),
        ("<https://openreview.net/forum?id=a&amp;b=c>", "https://openreview.net/forum?id=a&b=c"),
        ("<https://arxiv.org/abs/1|arxiv.org/abs/…>", "https://arxiv.org/abs/1"),
        ("<https://arxiv.org/abs/1|Sorting Socks>", "Sorting Socks https://arxiv.org/abs/1"),
        ("the <http://fast.ai|fast.ai> paper", "the fast.ai paper"),
        ("<mailto:a@example.org|a@example.org>", "a@example.org"),
    ],
)
def test_markup_becomes_what_was_typed(sent, typed):
    assert typed_text(sent, "UBOT") == typed
