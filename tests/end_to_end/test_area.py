"""/area: the map, a topic, their charts and their controls."""

import re

from tests.harness.invented import how_many

TOPIC = "federated learning"


def size(seen):
    return int(re.search(r"(\d[\d,]*) papers", seen.text.splitlines()[0])[1].replace(",", ""))


def chart(user, seen):
    if "Picture" in seen.labels:
        # Slack could bring it only by a DM that nobody asked for.
        assert ("█" in seen.text, seen.files) == (True, [])
        seen = user.click(seen, "Picture")
    (file,) = user.wait(lambda: seen.files)
    assert file.content.startswith(b"\x89PNG")
    return file


def test_the_map_has_fields_with_counts_that_open_into_areas(user):
    def choices(seen):
        return [
            found for label in seen.labels if (found := re.fullmatch(r"Open .*? \d+\. (.+) \((\d+)\)", label))
        ]

    shown = user.command("/area")
    fields = choices(shown)
    assert shown.private
    assert 10 <= len(fields) <= 15
    assert all(field[1] in shown.text for field in fields)
    assert fields[0][1] in chart(user, shown).alt_text
    opened = user.click(shown, fields[0][0])
    assert size(opened) == int(fields[0][2])
    area = choices(opened)[0]
    assert size(user.click(opened, area[0])) == int(area[2])


def test_a_topic_is_summed_up_paged_narrowed_and_exported_whole(user):
    topic = user.command(f"/area {TOPIC}")
    papers = size(topic)
    assert re.search(rf"\d+ of {how_many(venue='NeurIPS')} loaded", topic.text)
    assert "NeurIPS 2023" in chart(user, topic).alt_text
    (file,) = user.click(topic, "Export as RIS").files
    assert file.content.decode().count("ER  -") == papers
    assert "Abstract" in user.click(topic, "1. ").labels
    narrower = next(label for label in topic.labels if re.search(r"\(\d+\)$", label))
    assert 0 < size(user.click(topic, narrower)) < papers
    assert len(user.click(topic, "All areas").labels) >= 10
    page = user.click(topic, "More")
    assert re.search(r"^6\. ", page.text, re.M)
    assert size(user.click(page, "Back")) == papers


def test_filters_work_as_in_paper(user):
    filtered = user.command(f"/area {TOPIC} venue:iclr")
    assert "ICLR 2021" in filtered.text
    assert "· NeurIPS 2023" not in filtered.text
    assert size(user.click(user.command(f"/area {TOPIC} year:1999"), "Without the filters")) > size(filtered)


def test_a_shared_topic_keeps_its_chart_and_nobody_pages_it_for_others(user):
    shared = user.click(user.command(f"/area {TOPIC}"), "Share")
    assert not shared.private
    assert chart(user, shared).alt_text
    opening = shared.text
    assert user.colleague().click(shared, "More").private
    assert shared.text == opening
    second = shared.label("2. ").partition("2. ")[2]
    assert user.say("the second one", under=shared).text.startswith(second[:30])


def test_discord_suggests_areas(discord_user):
    (choice, *_) = discord_user.discord.autocomplete(discord_user.room, "area", "topic", "feder")
    assert choice["value"].lower() == TOPIC
    assert size(discord_user.command(f"/area {choice['value']}")) > 5


def test_an_overview_has_lines_of_work_and_exports_an_outline_with_matching_keys(user):
    overview = user.command(f"/area {TOPIC}")
    assert re.search(r"Personalization \(\d+\)\n• ", overview.text)
    for kind, citation in (("LaTeX", r"\\cite\{(\w+)\}"), ("Markdown", r"\[@(\w+)\]")):
        exported = user.click(overview, f"Export as {kind}")
        outline, references = (file.content.decode() for file in exported.files)
        assert re.findall(citation, outline) == re.findall(r"@\w+\{(\w+),", references) != []
