from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import PaperbotError
from bot.intents.schedule import SubscriptionArgs, parse_subscription_args
from bot.search.index.catalogue import build_catalogue

BERLIN = "Europe/Berlin"
CATALOGUE = build_catalogue([])


def parsed(typed, options):
    """With the topics as they were typed."""
    args = parse_subscription_args(typed, options, CATALOGUE)
    return replace(args, topics=args.topics and args.topics.label)


@pytest.mark.parametrize(
    ("typed", "args"),
    [
        ("", {}),
        (
            "09:00 Europe/Berlin weekdays diffusion, protein design",
            {"time": "09:00", "zone": BERLIN, "days": "01234", "topics": "diffusion, protein design"},
        ),
        ("at 9 am in new york on mon, wed", {"time": "09:00", "zone": "America/New_York", "days": "02"}),
        ("12am cet fri-mon", {"time": "00:00", "zone": BERLIN, "days": "0456"}),
        ("5.30pm UTC+2 every day", {"time": "17:30", "zone": "Etc/GMT-2", "days": "0123456"}),
        ("8 utc+05:30", {"time": "08:00", "zone": "Asia/Kolkata"}),
        ("Etc/UTC", {"zone": "UTC"}),
        ("weekly 3 papers track:oral", {"weekly": True, "count": 3, "topics": "track:oral"}),
        ("robotics at 8 weekly", {"time": "08:00", "weekly": True, "topics": "robotics"}),
        ("robotics mon-thu", {"days": "0123", "topics": "robotics"}),
        ("robotics daily", {"days": "0123456", "topics": "robotics"}),
        ("10:00 monday queue", {"time": "10:00", "days": "0", "from_queue": True}),
        ("#2 everything", {"number": 2, "topics": ""}),
        ('author:"Li Sun" day:tue', {"topics": 'author:"Li Sun" day:tue'}),
    ],
)
def test_settings_in_any_order(typed, args):
    assert parsed(typed, {}) == SubscriptionArgs(**args)


@pytest.mark.parametrize(
    "topics",
    [
        *("SAT solving", "CT scans", "oral papers", "audio/video generation", "3D vision"),
        *("learning to rank", "activities of daily living", "wake word detection", "inference at scale"),
    ],
)
def test_topics_that_look_like_settings(topics):
    assert parsed(topics, {}) == SubscriptionArgs(topics=topics)


def test_discords_options():
    options = {
        "time": "7pm",
        "timezone": "berlin",
        "days": "tue thu",
        "count": "2",
        "topics": "Monday effect",
    }
    expected = SubscriptionArgs(2, "19:00", BERLIN, "13", count=2, topics="Monday effect")
    assert parsed("", options | {"which": "2: 1 paper at 09:00"}) == expected


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("25:00", "no time of day"),
        ("13pm", "no time of day"),
        ("9:00 17:00", "/daily add"),
        ("9:00 Europe/Berln", "09:00 Europe/Berlin"),
        ("UTC+99", "time zone"),
        ("count:6", "1 to 5"),
        ("days:soon", "weekdays"),
        ("queue robotics", "takes no topics"),
    ],
)
def test_mistakes_are_named(typed, message):
    with pytest.raises(PaperbotError, match=message):
        parsed(typed, {})


_PIECES = st.sampled_from(
    [
        "9",
        ":",
        ".",
        "#",
        "-",
        ",",
        "/",
        '"',
        "at",
        "am",
        "utc",
        "+",
        "mon",
        "days:",
        "count:",
        "time:",
        "zone:",
        "which:",
        "queue",
        "٣",
        "²",
    ]
)


@given(st.lists(_PIECES | st.just(" ") | st.text(max_size=3), max_size=8))
def test_nothing_typed_breaks_it(pieces):
    with suppress(PaperbotError):
        assert isinstance(parsed("".join(pieces), {}), SubscriptionArgs)
