"""/paper, and every control under its replies."""

import csv
import io
import re

import pytest

from tests.harness.invented import HYPERGRID, TABULA, TABULA_AUTHOR, how_many


def numbers(seen):
    return [int(number) for number in re.findall(r"^(\d+)\. ", seen.text, re.M)]


def test_help_fits_one_screen_and_its_examples_work(user):
    shown = user.command("/paper")
    assert shown.private
    assert len(shown.text.splitlines()) <= 20
    assert all(command in shown.text for command in ("/area", "/daily", "/saved"))
    assert user.command("/paper help").text == shown.text
    examples = re.findall(r"`(/paper (?!settings)[^`]+)`", shown.markup)
    assert examples
    for example in examples:
        reply = user.command(example)
        assert reply.labels
        assert "Nothing" not in reply.text


def test_the_best_match_is_a_private_card(user):
    card = user.command(f"/paper {TABULA}")
    title, byline = card.text.splitlines()[:2]
    assert title.startswith(TABULA)
    assert all(fact in byline for fact in (TABULA_AUTHOR, "ICLR 2021", "Poster"))
    assert card.labels[:5] == ["Abstract", "Similar", "Ask", "Save", "Share"]
    assert card.private
    assert card.links
    assert not user.posts


def test_abstract_bibtex_and_similar(user):
    card = user.command(f"/paper {TABULA}")
    abstract = user.click(card, "Abstract")
    assert abstract.private
    assert len(abstract.text) > 700
    assert re.search(r"@inproceedings\{.*Varnhagen", user.click(abstract, "BibTeX").text, re.S)
    similar = user.click(card, "Similar")
    assert numbers(similar) == [1, 2, 3, 4, 5]
    second = similar.label("2. ").partition("2. ")[2]
    assert user.click(similar, "2. ").text.startswith(second[:30])
    (file,) = user.click(similar, "Export as RIS").files
    assert file.content.decode().count("ER  -") == 5


def test_more_and_back_turn_the_page_in_place(user):
    first = user.command("/paper graph neural networks")
    opening = first.text
    second = user.click(first, "More")
    assert numbers(second) == [6, 7, 8, 9, 10]
    assert second.private
    assert user.click(second, "Back").text == opening


def test_share_posts_the_card_for_all(user):
    shared = user.click(user.command(f"/paper {TABULA}"), "Share")
    assert [post.text for post in user.posts] == [shared.text]
    assert shared.text.startswith(TABULA)
    assert "Share" not in shared.labels
    assert user.colleague().click(shared, "Abstract").private
    assert shared.text.startswith(TABULA)


def test_the_ask_box_is_about_its_card(user):
    answer = user.ask(user.command(f"/paper {TABULA}"), "who wrote it?")
    assert TABULA_AUTHOR in answer.text.splitlines()[0]
    assert answer.private


def test_filters_are_shown_and_can_be_dropped(user):
    orals = user.command("/paper ICML 2024 orals on diffusion")
    assert re.search("ICML.*2024.*oral", orals.text.splitlines()[0], re.I)
    assert "ICLR" not in orals.text
    nothing = user.command(f"/paper {HYPERGRID} year:1999")
    assert "1999" in nothing.text
    assert user.click(nothing, "without").text.startswith(HYPERGRID)


@pytest.mark.parametrize(
    ("kind", "count"),
    [
        ("BibTeX", lambda text: text.count("@inproceedings{")),
        ("RIS", lambda text: text.count("ER  -")),
        ("CSV", lambda text: len(list(csv.DictReader(io.StringIO(text))))),
    ],
)
def test_a_list_is_exported_whole_as_a_file(user, kind, count):
    reply = user.click(user.command("/paper venue:iclr track:oral"), f"Export as {kind}")
    (file,) = reply.files
    assert reply.private
    assert count(file.content.decode()) == how_many(venue="ICLR", track="oral")


def test_a_mistyped_command_gets_one_line_with_an_example_that_works(user):
    hint = user.command("/daily staus").text
    assert "\n" not in hint
    assert "subscription" in user.command(re.search(r"Try (/daily \w+)", hint)[1]).text


def test_discord_suggests_titles_but_enter_keeps_a_question(discord_user):
    def suggested(typed):
        choices = discord_user.discord.autocomplete(discord_user.room, "paper", "query", typed)
        return [choice["value"] for choice in choices]

    title = suggested("Tab-Rul")[0]
    assert title.startswith(TABULA)
    assert discord_user.command(f"/paper {title}").text.startswith(title)
    question = "which networks suit tabular data?"
    assert suggested(question)[0] == question
    assert suggested(question * 4) == []
