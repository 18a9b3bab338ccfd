"""Full texts and added papers, through both platforms and a loopback archive."""

import json
import threading
from dataclasses import replace

from tests.end_to_end.scenes import ingest, make_due, new_user, scheduled_post, subscribe
from tests.harness.command_line import run_paperbot
from tests.harness.pdfs import TIDENET, another, pdf_of
from tests.harness.slack_state import BOT_USER, dm_channel
from tests.reading.conftest import DISCORD_ADMIN, LISTED


def test_a_question_under_a_card_fetches_once_and_answers_with_a_page(bot, archive, user, platform):
    paper, other = LISTED[platform], user.next_door()
    card = user.say(paper.title)
    other.write(f"which GPUs does {paper.title.split(':')[0]} use?")
    answer = user.until("Adafactor", lambda: user.write("which optimizer?", under=card))
    assert "Reading the full text" in user.posts[1].text
    assert "3.1 Setup, page 2" in answer.text
    assert "From the full text" in answer.text
    assert answer.is_bold("Adafactor")
    [link] = {link for link in answer.links if link.endswith("#page=2")}
    other.wait(lambda: [seen for seen in other.posts if "Radeon" in seen.text])
    assert len(archive.asked_for(link.removeprefix("https://arxiv.org").partition("#")[0])) == 1
    assert bot.slack.calls["reactions.add"] if platform == "slack" else bot.discord.count("typing")

    table = user.say("what does table 1 show?", under=answer).text
    assert all(part in table for part in ("Table 1: Error", "Method | Hourly | Daily", "6.1 | 22.9"))
    assert "freezes over" in user.say("show the limitations", under=answer).text
    assert "read the whole text, and found no" in user.say("what batch size do they use?", under=answer).text
    assert "github.com/harbours/tidenet" in user.say("is there code?", under=answer).text
    assert paper.title in user.say("papers that evaluate on Lisbon Quays").text


def test_a_text_that_cannot_be_had_gives_the_cause_and_the_abstract(user):
    seen = user.until("From the abstract", lambda: user.command("/paper which optimizer does TideNet use?"))
    assert "I couldn't read the full text, as arXiv answered with HTTP 404" in seen.text
    assert seen.private


def test_a_link_is_added_and_the_words_around_it_are_carried_out(archive, user, platform):
    paper = another(f"Queue{platform}")
    link = f"https://arxiv.org/abs/{archive.publish(paper)}"
    seen = user.until("Added 1 paper", lambda: user.write(f"queue this for thursday {link}"))
    assert ("this workspace" if platform == "slack" else "this server") in seen.text
    assert paper.title in user.command("/daily queue").text
    assert "I can add one from its PDF" in user.say("https://example.org/a/paper.pdf").text


def test_twenty_links_take_one_request(archive, user, platform):
    ids = [archive.publish(another(f"Many{platform}{n}x", f"item{n}s")) for n in range(20)]
    before = len(archive.asked_for("id_list"))
    user.until("Added 20 papers", lambda: user.shortcut(" ".join(f"arxiv.org/abs/{each}" for each in ids)))
    assert len(archive.asked_for("id_list")) == before + 1


def test_an_absent_paper_is_looked_up_only_on_a_click(archive, user, platform):
    paper = another(f"Sought{platform}", "weathervanes")
    archive.publish(paper)
    offer = user.in_dm().say(f'who wrote "{paper.title}"?')
    assert not archive.asked_for("Sought" + platform)
    assert "for you" in user.in_dm().until("Ivo Marsh", lambda: user.in_dm().click(offer, "Look it up")).text


def test_a_pdf_is_read_and_a_file_that_is_none_is_refused(user, platform):
    paper = another(f"Dropped{platform}", "kettles")
    seen = user.until("Adafactor", lambda: user.write("which optimizer?", file=("a.pdf", pdf_of(paper))))
    assert paper.title in seen.text
    user.until("b.pdf: it is no PDF", lambda: user.write("", file=("b.pdf", b"just words")))

    assert "Only whoever added" in user.colleague().say("remove it from the library", under=seen).text
    assert "Removed" in user.click(user.say("remove it from the library", under=seen), "Remove it").text
    assert paper.title not in user.command(f"/paper {paper.title}").text.replace(f"“{paper.title}”", "")


def test_nobody_else_learns_of_an_added_paper_by_any_route(bot, archive, platform, tmp_path):
    owner = new_user(bot, platform)
    stranger, colleague = owner.abroad(), owner.colleague(moderator=True)
    ours, mine = another(f"Zyxwombat{platform}", "floods"), another(f"Qwombat{platform}", "floods")
    link = f"https://arxiv.org/abs/{archive.publish(ours)}"
    stranger.command("/daily follow floods")
    count = stranger.command("/paper how many papers are there?").text
    card = owner.until(ours.title, lambda: owner.write(link))
    own_card = owner.in_dm().until(mine.title, lambda: owner.in_dm().write("", file=("m.pdf", pdf_of(mine))))
    assert ours.title in colleague.command("/paper Telling the Age of Floods").text

    def all_routes(person, paper, its_card):
        name = paper.title.split(":")[0]
        lines = [
            "floods",
            "Ivo Marsh",
            name[:-1] + "z",
            "papers like TideNet",
            "papers that evaluate on Lisbon Quays",
        ]
        seen = [person.command(f"/paper {line}") for line in [*lines, "recommend a paper on floods"]]
        seen += [person.command(line) for line in ("/area", "/area floods", "/daily")]
        seen += [person.click(person.copy_of(its_card), label) for label in ("Abstract", "Similar", "Save")]
        exported = person.click(seen[0], "BibTeX")
        texts = [each.text for each in seen] + [person.wait(lambda: exported.files)[0].content.decode()]
        if platform == "discord":
            texts += [
                each["name"] for each in bot.discord.autocomplete(person.room, "paper", "query", "Age of Flo")
            ]
        return " ".join(texts)

    assert f"wombat{platform}" not in all_routes(stranger, ours, card).replace(
        f"Zyxwombat{platform}"[:-1] + "z", ""
    )
    assert mine.title not in all_routes(colleague, mine, own_card)
    assert stranger.command("/paper how many papers are there?").text == count
    assert not stranger.posts
    subscriber = stranger.next_door()
    subscribe(subscriber, topics="floods")
    make_due(bot, subscriber)
    # With one Slack token, the stand-in files every post under that token's workspace.
    watcher = replace(subscriber, workspace=owner.workspace) if platform == "slack" else subscriber
    assert f"wombat{platform}" not in scheduled_post(bot, watcher).text
    assert ours.title not in run_paperbot(bot.data_dir, "export").stdout
    if platform == "slack":
        bot.slack.paste_links(link, team=stranger.workspace, channel=stranger.channel)
        assert ours.title in owner.preview(link).text
        assert not [seen for seen in stranger.replies if seen.message.how == "unfurled"]

    # Once the operator has loaded it, the two are one, and a save stays.
    owner.click(card, "Save")
    listed = {
        "title": ours.title,
        "authors": ours.authors,
        "abstract": ours.abstract,
        "venue": "ICML",
        "year": 2025,
    }
    ingest(bot, tmp_path / "later.jsonl", [listed])
    assert owner.wait(lambda: "ICML 2025" in owner.command("/reading").text)
    assert owner.command("/paper Ivo Marsh").text.count(ours.title) == 1

    data = owner.command("/saved data")
    assert len(json.loads(owner.wait(lambda: data.files)[0].content)["added"]) == 2
    owner.click(owner.command("/saved delete"), "Delete everything")
    assert "no longer" in owner.in_dm().click(own_card, "Abstract").text


def test_an_upload_leaves_the_shared_paper_as_it_is(user):
    forged = replace(
        TIDENET, pages=[[each.replace("Adafactor", "Adadelta") for each in p] for p in TIDENET.pages]
    )
    owner = user.colleague().in_dm()
    owner.until("Adadelta", lambda: owner.write("which optimizer?", file=("t.pdf", pdf_of(forged))))
    assert (
        "Adadelta" not in user.until("abstract", lambda: user.write("which optimizer does TideNet use?")).text
    )


def test_an_admin_loads_a_listing_after_a_look_at_it(user, platform):
    file = (
        "new.bib",
        f"@article{{a, title={{Sorting {platform} Socks by Smell}}, author={{Ann Lee}}}}".encode(),
    )
    assert (
        DISCORD_ADMIN
        in user.colleague().until("only an admin", lambda: user.colleague().write("", file=file)).text
    )
    admin = replace(user, id=DISCORD_ADMIN) if platform == "discord" else user
    offer = admin.until("1 paper, 1 of them new", lambda: admin.write("", file=file))
    assert "Socks by Smell" in offer.text
    admin.until("all indexed", lambda: admin.click(offer, "Load"))
    assert "Ann Lee" in user.abroad().command(f"/paper Sorting {platform} Socks by Smell").text
    admin.until("I couldn't read icml:2031", lambda: admin.write("load icml 2031"))


def test_discord_takes_a_pdf_with_the_command_says_hello_and_forgets_a_server(bot):
    user, paper = new_user(bot, "discord"), another("Slashed", "oars")
    file = bot.discord.attachment("s.pdf", pdf_of(paper))
    card = user.until(paper.title, lambda: user.command("/paper", file=file))
    bot.discord.leave(user.workspace)
    assert user.wait(lambda: "no longer" in user.click(card, "Abstract").text)
    room = bot.discord.join()
    assert "summarize TideNet" in bot.discord.wait(lambda: room.posts)[0].text


def test_slack_has_a_home_says_hello_once_and_names_a_missing_scope(bot):
    slack, user = bot.slack, new_user(bot, "slack")
    slack.event({"type": "app_home_opened", "tab": "home", "user": user.id, "channel": dm_channel(user.id)})
    home = slack.wait(lambda: slack.homes.get(user.id))
    assert all(part in home.words for part in ("Today's paper", "Your reading list", "This library covers"))
    click = {
        "type": "block_actions",
        "team": {"id": user.workspace},
        "user": {"id": user.id},
        "view": home.body,
    }
    user.in_dm().until(
        "Saved", lambda: slack.send("interactive", click | {"actions": [dict(home.controls)["Save"]]})
    )

    for member in (user.id, BOT_USER, BOT_USER):
        slack.event({"type": "member_joined_channel", "user": member, "channel": user.channel})
    for example in user.wait(lambda: user.posts)[0].text.split("\n• ")[1:]:
        assert "not in this library" not in user.command(f"/paper {example.splitlines()[0]}").text
    assert len(user.posts) == 1

    assert "not with the bot" in replace(user, channel="DOTHER").command("/daily subscribe").text
    slack.scopes.remove("files:read")
    user.until("files:read", lambda: user.write("", file=("a.pdf", pdf_of(TIDENET))))
    slack.scopes.add("files:read")


def test_a_restart_in_the_middle_of_a_download_loses_no_answer(bot, archive):
    users, paper, go_on = (
        [new_user(bot, name) for name in LISTED],
        another("Restarted", "ropes"),
        threading.Event(),
    )
    arxiv_id = archive.publish(paper)
    archive.routes[f"/export.arxiv.org/pdf/{arxiv_id}"] = lambda _: go_on.wait() and pdf_of(paper)
    users[0].until("Looking up", lambda: users[0].write(f"which optimizer? arxiv.org/abs/{arxiv_id}"))
    bot.wait(lambda: archive.asked_for(f"pdf/{arxiv_id}"))
    users[1].command(f"/paper which optimizer? arxiv.org/abs/{arxiv_id}")
    assert "TideNet" in users[1].command("/paper harbour floods").text
    assert bot.stop() == 0
    go_on.set()
    bot.start()
    for user in users:
        assert (
            len(user.wait(lambda user=user: [seen for seen in user.replies if "Adafactor" in seen.text])) == 1
        )
