import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.intents.query_parser import QueryError, parse_query
from bot.stored_values import decode, encode


@pytest.mark.parametrize(
    ("typed", "topic", "filters"),
    [
        ("ICML 2024 orals on diffusion", "diffusion", "ICML 2024 · orals"),
        ("floods since 2023", "floods", "since 2023"),
        ("floods between 2020 and 2022", "floods", "2020–2022"),
        ("the best papers on floods", "floods", ""),
        ("floods after 2020 and before 2024", "floods", "2021–2023"),
        ("floods at ICML or NeurIPS 2023", "floods", "ICML 2023 or NeurIPS 2023"),
        ("nips'23 floods", "floods", "NeurIPS 2023"),
        (
            'floods venue:iclr year:2021 track:oral author:"Li Sun"',
            "floods",
            "ICLR · 2021 · orals · by Li Sun",
        ),
        ("floods venue:iclr,icml year:2022+", "floods", "ICLR or ICML · since 2022"),
        ("floods -radar", "floods", "without radar"),
        ("day:tue session:1", "", "day tue · session 1"),
        ("show me papers on floods", "floods", ""),
        ("oral cancer", "oral cancer", ""),
        ("translation on WMT 2014 data", "translation on WMT 2014 data", ""),
        ("self-driving cars", "self-driving cars", ""),
        ("Do Kettles Dream Since 2019?", "Do Kettles Dream Since 2019?", ""),
    ],
)
def test_filters_are_told_from_the_topic(shelf, typed, topic, filters):
    query = parse_query(typed, shelf.snapshot().catalogue)
    assert (query.topic, query.filters.describe()) == (topic, filters)
    assert decode(encode(query)) == query


@pytest.mark.parametrize(
    ("typed", "example"),
    [
        ("year:soon", "year:2023"),
        ("track:keynote", "track:oral"),
        ('author:""', "venue:iclr"),
        ("x" * 6000, "6,000"),
    ],
)
def test_a_mistake_is_named_with_an_example(shelf, typed, example):
    with pytest.raises(QueryError, match=example):
        parse_query(typed, shelf.snapshot().catalogue)


_PIECES = st.sampled_from(
    ["venue:", "year:", "day:", "author:", "-", '"', " ", "ICML", "2023", "since", "\0", "²"]
)


@given(st.lists(_PIECES | st.text(max_size=6), max_size=8).map("".join))
def test_any_text_gives_a_usable_query_or_a_clear_error(shelf, typed):
    catalogue = shelf.snapshot().catalogue
    try:
        mask = parse_query(typed, catalogue).filters.mask(catalogue)
    except QueryError:
        return
    assert mask is None or len(mask) == len(catalogue)
