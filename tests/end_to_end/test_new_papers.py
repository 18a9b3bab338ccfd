"""`paperbot ingest` beside `serve`, with papers that are huge, hostile or linked. The tests run in order."""

import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.end_to_end.scenes import PLATFORMS, ingest, new_user, scheduled_post
from tests.harness.command_line import run_paperbot
from tests.harness.invented import TABULA

HOSTILE = "@everyone <!channel> <@U1> <@800000000000000001> [x](https://example.org) *b* _i_ <https://example.org|y>"
HUGE_TITLE = ("Sockopolis 🧦 " + "גרביים جوارب unusually lengthy " * 20)[:400].strip()
HUGE_AUTHORS = [f"Author Number{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(300)]
HUGE_ABSTRACT = " ".join(f"Sock {n:03} is sorted by hue 🧦 and by size, שלום مرحبا." for n in range(175))
LINKS = {
    "Darning": "https://arxiv.org/abs/3101.00001",
    "Pairing": "https://openreview.net/forum?id=SockPair01",
    "Folding": "https://proceedings.mlr.press/v999/example31a.html",
    "Naming": "https://aclanthology.org/2031.sock-1.1/",
}
PAPERS = [
    {"title": HUGE_TITLE, "authors": HUGE_AUTHORS, "abstract": HUGE_ABSTRACT},
    {
        "title": f"Sockzilla {HOSTILE}",
        "authors": ["@here *Eve*"],
        "abstract": f"We shout {HOSTILE} at socks.",
    },
    *(
        {
            "title": f"{name} Socks",
            "authors": ["Ada Woolly"],
            "abstract": f"{name} socks is hard.",
            "url": url,
        }
        for name, url in LINKS.items()
    ),
]


@pytest.fixture(scope="module")
def loaded(bot, tmp_path_factory):
    """Alerts wait for a load to settle and a real schedule for its minute, so both begin here."""
    scenes = {}
    for platform in PLATFORMS:
        user = new_user(bot, platform)
        scene = scenes[platform] = SimpleNamespace(fan=user, other=user.next_door(), timed=user.next_door())
        user.command("/daily follow", topics='author:"Ada Woolly"')
        scene.other.command("/daily follow", topics='author:"Mara Okonkwo"')
        soon = datetime.now(UTC) + timedelta(seconds=75)
        scene.timed.command("/daily subscribe", time=f"{soon:%H:%M}", timezone="UTC")
    file = tmp_path_factory.mktemp("socks") / "socks.jsonl"
    ingest(bot, file, [paper | {"venue": "SOCK", "year": 2031} for paper in PAPERS])
    answers = []

    def found():
        answers.append(user.colleague().command(f"/paper {TABULA}").text)
        return "Ada Woolly" in user.colleague().command("/paper Darning Socks").text

    bot.wait(found, 60)
    return SimpleNamespace(scenes=scenes, answers=answers, file=file)


@pytest.fixture
def scene(loaded, healthy_bot, platform):
    return loaded.scenes[platform]


def assert_only_text(seen):
    assert not seen.pings
    assert not [link for link in seen.links if link.startswith("https://example.org")]
    assert not re.search(r" \*b\*| _i_", re.sub("`.*?`", "", seen.markup))


def test_no_query_fails_while_the_library_changes(loaded):
    assert all(answer.startswith(TABULA) for answer in loaded.answers)


def test_a_huge_paper_is_cut_at_a_word_and_the_rest_can_be_reached(loaded, user):
    card = user.command("/paper Sockopolis")
    assert "Sockopolis" in card.text
    assert HUGE_AUTHORS[-1] not in card.text
    abstract = user.click(card, "Abstract")
    user.wait(lambda: abstract.labels)
    whole = " ".join([abstract.text, *(file.content.decode() for file in abstract.files)])
    assert all(part in " ".join(whole.split()) for part in (HUGE_ABSTRACT[-200:], HUGE_AUTHORS[-1]))
    assert set(re.findall(r"Sock (\d+)", whole)) == {f"{n:03}" for n in range(175)}
    assert set(whole.replace("…", " ").split()) >= set(HUGE_TITLE.split())
    citation = user.click(abstract, "BibTeX")
    user.wait(lambda: HUGE_AUTHORS[-1].split()[-1] in citation.text)
    assert "Sockopolis" in user.click(card, "Share").text


def test_markup_in_a_paper_stays_text(loaded, user):
    card = user.say("Sockzilla")
    assert "everyone <!channel> <@U1>" in card.text
    for seen in (card, *(user.click(card, label) for label in ("Abstract", "Similar", "Save"))):
        assert_only_text(seen)
    assert_only_text(user.command("/daily nominate Sockzilla"))
    assert_only_text(user.command("/saved"))


def test_markup_in_a_query_or_topic_stays_text(loaded, user):
    for line in (
        "/paper",
        "/paper author:",
        "/area",
        "/daily",
        "/daily subscribe",
        "/daily follow",
        "/saved",
    ):
        assert_only_text(user.command(f"{line} {HOSTILE}"))
    assert_only_text(user.command("/daily status"))
    shared = user.click(user.command("/paper who wrote Sockzilla @everyone <!channel> *b*?"), "Share")
    assert "who wrote Sockzilla" in shared.text
    assert_only_text(shared)


@pytest.mark.parametrize("name", LINKS)
def test_a_pasted_link_gets_its_card(loaded, user, name):
    preview = user.preview(LINKS[name].replace("/abs/", "/pdf/"))
    assert preview.text.startswith(f"{name} Socks")
    assert "socks is hard" in user.click(preview, "Abstract").text


def test_slack_previews_only_known_links_and_their_thread_follows_up(bot, loaded, slack_user):
    before = bot.slack.calls["chat.unfurl"]
    bot.slack.paste_links("https://arxiv.org/abs/3101.99999").ack_seconds()
    preview = slack_user.preview(LINKS["Pairing"])
    assert "Ada Woolly" in slack_user.say("who wrote it?", under=preview).text
    assert bot.slack.calls["chat.unfurl"] == before + 1


def test_discords_message_command_can_be_shared_and_says_why_it_shows_nothing(loaded, discord_user):
    assert not discord_user.click(discord_user.preview(LINKS["Darning"]), "Share").private
    assert "No paper" in discord_user.preview("https://arxiv.org/abs/3101.99999").text
    discord_user.command("/paper settings channels add")
    assert "other channels" in discord_user.next_door().preview(LINKS["Darning"]).text


def test_a_post_comes_at_its_minute_by_the_real_clock(bot, scene):
    assert "Why this one" in scheduled_post(bot, scene.timed).text


def test_new_papers_make_one_digest_for_those_who_follow_them(bot, scene):
    user = scene.fan
    digest = scheduled_post(bot, user)
    assert all(f"{name} Socks" in digest.text for name in LINKS)
    (file,) = user.click(digest, "Export as RIS").files
    assert file.content.decode().count("ER  -") == len(LINKS)
    assert "Ada Woolly" in user.click(digest, "follows").text
    assert (len(user.posts), scene.other.posts) == (1, [])


def test_a_button_says_so_when_its_paper_is_gone(healthy_bot, loaded):
    users = [new_user(healthy_bot, platform) for platform in PLATFORMS]
    cards = [user.command("/paper Darning Socks") for user in users]
    for user, card in zip(users, cards, strict=True):
        user.click(card, "Save")
    removal = run_paperbot(healthy_bot.data_dir, "sources", "remove", loaded.file.name)
    assert removal.returncode == 0, removal.stderr
    for user, card in zip(users, cards, strict=True):
        for label in ("Abstract", "Similar", "Save", "Share"):
            assert "no longer" in user.click(card, label).text
        assert "no longer" in user.ask(card, "who wrote it?").text
        assert re.search("Darning Socks.*no longer", user.command("/saved").text)
        assert TABULA in user.command("/paper socks tabular Tab-Rules").text
