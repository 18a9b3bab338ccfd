import asyncio
import re

import pytest
from discord.http import handle_message_parameters
from hypothesis import given
from hypothesis import strategies as st

from adapters.discord.markup import markdown, safe_url
from adapters.discord.render import MessageLimits, render, render_one
from bot.chat.button_ids import button
from bot.chat.reply import (
    Buttons,
    Card,
    File,
    Menu,
    Paragraph,
    Reply,
    Span,
    bold,
    code,
    note,
    paragraph,
    say,
    text,
)
from tests.harness import discord_rules as rules
from tests.harness.discord_api import MESSAGES
from tests.harness.discord_world import Message

URL = "https://example.org/a"


def accepted(pages):
    """The pages as messages, once Discord's rules have passed them."""

    async def bodies():
        return [handle_message_parameters(**page.arguments()).payload for page in pages]

    messages = [Message(None, body) for body in asyncio.run(bodies())]
    for message in messages:
        rules.check_schema("POST", MESSAGES, message.body)
        rules.check_message(message.body)
    return messages


def shown(*blocks):
    return accepted(render(Reply(blocks), MessageLimits()))


def test_card_reads_like_the_design():
    links = text(Span("PDF", url=URL), " · ", Span("Code", url=URL))
    card = Card(
        "Net: Deep Tables", URL, "Ada Example · ICLR 2021", text("It is ", bold("new"), "."), links=links
    )
    (message,) = shown(card, Buttons((button("Abstract", "abstract", "p1", primary=True),)))
    (embed,) = message.embeds
    assert (embed["title"], embed["url"]) == ("Net: Deep Tables", URL)
    assert embed["description"].splitlines() == [
        "Ada Example · ICLR 2021",
        "> It is **new**.",
        f"[PDF](<{URL}>) · [Code](<{URL}>)",
    ]
    assert message.labels == ["Abstract"]


@pytest.mark.parametrize(
    ("title", "sent"),
    [("[Untitled] a_b", r"[Untitled] a\_b"), (r"a\[b", r"a\\[b"), ("[x](y)", r"\[x\](y)")],
)
def test_title_has_backslashes_only_where_they_are_needed(title, sent):
    (message,) = shown(Card(title))
    assert message.embeds[0]["title"] == sent


def test_text_and_cards_keep_their_order():
    (message,) = shown(
        paragraph("a"), Card("b", URL), note("c"), paragraph("d"), Card("e", URL), paragraph("f")
    )
    assert message.markdown.splitlines() == ["a", "b", "-# c", "d", "e", "f"]
    assert [embed.get("title") for embed in message.embeds] == ["b", None, "e", None]
    assert message.embeds[0]["url"] != message.embeds[2]["url"]


def test_buttons_of_several_cards_are_told_apart():
    first, second = (Buttons((button("Save", "save", paper),)) for paper in ("p1", "p2"))
    (message,) = shown(Card("Widgets"), first, Card("Gadgets"), second)
    assert message.text.splitlines() == ["1 · Widgets", "2 · Gadgets"]
    assert message.labels == ["1 · Save", "2 · Save"]


@pytest.mark.parametrize("embeds", [True, False])
@pytest.mark.parametrize("word", ["word", "👩\u200d🔬", "שלום", "a_b*c"])
def test_huge_card_is_split_at_words_and_loses_nothing(word, embeds):
    title, authors, abstract = " ".join([word] * 100), "Ada Example, " * 300, f"{word} " * 1800
    reply = Reply((Card(title, None, authors, text(abstract)),))
    read = " ".join(message.text for message in accepted(render(reply, MessageLimits(embeds))))
    assert read.replace("…", "").replace(">", "").split() == f"{title} {authors} {abstract}".split()


def test_controls_beyond_five_rows_go_on_in_another_message():
    many = tuple(button("x" * 200, "card", number) for number in range(30))
    messages = shown(paragraph("pick"), Buttons(many + many[:1]), Menu("y" * 200, many))
    assert [len(message.controls) for message in messages] == [25, 35]


def test_file_over_the_limit_is_named():
    reply = Reply(say("export").blocks, (File("all.csv", b"x" * 100, "text/csv"),))
    (page,) = render(reply, MessageLimits(upload_bytes=50))
    assert (page.files, page.content) == (
        [],
        "export\n-# I could not attach all.csv: it is too large for Discord.",
    )


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        (text("@everyone @here"), "@\u200beveryone @\u200bhere"),
        (text("<@1> <#2> <t:3>"), "\\<@\u200b1> \\<#2> \\<t:3>"),
        (text("[x](https://example.org)"), r"\[x\](https\://example.org)"),
        (text("https:", "//example.org discord.gg/x"), "https\\://example.org discord\u200b.gg/x"),
        (text(r"*a* _b_ ||c|| ~~d~~ `e` \ :100:"), r"\*a\* \_b\_ \|\|c\|\| \~\~d\~\~ \`e\` \\ \:100:"),
        (text("# a\n> b\n- c\n-# d\n12. e\n1.5 f"), "\\# a\n\\> b\n\\- c\n\\-# d\n12\\. e\n1.5 f"),
        (text("a\u202eb\x00\ud800"), "ab"),
        (text(bold(" a "), Span("b", italic=True), bold("c")), "**a** *b*\u200b**c**"),
        (text(code("a`b")), "`` a`\u200bb ``"),
        (text(code("@misc{a,\n# ```\n}")), "```\n@misc{a,\n# `\u200b`\u200b`\u200b\n}\n```"),
        (text(Span("a](https://b.org) [c", url=URL)), rf"a\](https\://b.org) \[c ([link](<{URL}>))"),
        (text(Span("a", url=URL + ">) b")), f"[a](<{URL}%3E%29%20b>)"),
        (text(Span(URL, url=URL)), f"<{URL}>"),
        (text(Span("a", url="javascript:alert(1)")), "a"),
    ],
)
def test_text_stays_text(spans, expected):
    assert markdown(Paragraph(spans)) == expected


def test_code_of_several_lines_stays_inside_its_quote():
    assert markdown(Paragraph(text(code("a\n*b*")), "quote")) == "> `a`\n> `*b*`"


@pytest.mark.parametrize("url", ["https://", "https://a b.org", "ftp://example.org", URL + "a" * 2048])
def test_address_that_discord_refuses_is_dropped(url):
    assert safe_url(url) is None


fragments = st.sampled_from(
    [*"*_~|`\\[]()<>#-:@ \n", "1.", "word ", "@everyone", "<@1>", "😀", "ש", "https://b.org"]
)
words = st.builds(
    lambda parts, times: "".join(parts) * times, st.lists(fragments), st.sampled_from([1, 1, 150])
)
urls = st.none() | st.just(URL)
spans = st.lists(st.builds(Span, words, st.booleans(), st.booleans(), st.booleans(), urls), max_size=3).map(
    tuple
)
blocks = st.builds(Paragraph, spans, st.sampled_from(["body", "quote", "note"])) | st.builds(
    Card, words, urls, words, spans, words
)


@given(st.lists(blocks, max_size=4).map(tuple), st.booleans())
def test_any_reply_is_accepted_and_pings_nobody(blocks, embeds):
    reply, allowance = Reply(blocks), MessageLimits(embeds)
    for message in accepted([*render(reply, allowance), render_one(reply, allowance)]):
        assert not re.search("@everyone|<@1>", message.markdown)


@given(words)
def test_plain_text_leaves_no_syntax_unescaped(typed):
    unescaped = re.sub(r"\\.", "x", markdown(paragraph(typed)))
    assert not re.search(r"[*_~|`\[\]<\\]|://|^\s*([#>-]|\d+\.\s)", unescaped, re.MULTILINE)
