"""People add, save, ask, share, delete and call tools in any order; no private word reaches an outsider."""

import random
from collections import Counter
from dataclasses import dataclass, replace

import pytest

from bot.admission import Admission
from bot.calls.caller import CallFailed, ToolCaller
from bot.calls.definitions import tool_definitions
from bot.calls.token_gate import TokenGate
from bot.store.access_tokens import TOKEN_PATTERN
from bot.store.scope import Readers
from bot.tools.actor import LOCAL_CHANNEL, LOCAL_PERSON, Actor
from tests.harness.pdfs import another
from tests.harness.replies import controls, words
from tests.privacy.community import DISCORD_ROOMS, SLACK_ROOMS, dm_of
from tests.privacy.random_arguments import random_arguments
from tests.privacy.remains import tables_with

STEPS = 440
SUBJECT = "lanterns"
FOLLOW_UPS = (
    *("thanks", "summarize them", "the first one", "the second one", "who wrote it?", "more", "tldr?"),
    *("more like this", "which optimizer?", "compare the first two", "cite them", "the other one"),
    *("save that", "save them", "share that", "put it in the reading group queue", "yes", "undo"),
    *("what have I saved", "what have I saved, and summarize them", "what are my interests?"),
    *("recommend something", "what else have they written?", "show the limitations"),
)
SEARCHES = (
    *(f"papers on {SUBJECT}", "Ivo Marsh", f"how many papers on {SUBJECT}?", f"overview of {SUBJECT}"),
    *("papers that evaluate on Lisbon Quays", f"how do {SUBJECT} wear out?"),
    *(f"who has most papers on {SUBJECT}?", f"find papers on {SUBJECT} and share the first"),
)
COMMANDS = (
    *("/saved", "/saved export bibtex", "/saved recommend", "/saved data", "/saved interests", "/area"),
    *(f"/area {SUBJECT}", "/daily", "/daily queue", "/daily history", "/daily status", "/paper help"),
    *(f"/daily subscribe 07:00 UTC {SUBJECT}", "/daily add 07:30 UTC queue", "/daily discussed"),
)


@dataclass
class Secret:
    marker: str
    owner: object
    # The people who may see it.
    audience: set
    workspace: str = ""
    # What people call it. Nobody ever types a paper's marker.
    name: str = ""


class Scene:
    def __init__(self, lab, archive, rooms, seed):
        self.lab, self.archive, self.rooms, self.random = lab, archive, rooms, random.Random(seed)
        self.secrets, self.checked, self.counts = [], 0, Counter()
        self.gate = TokenGate(lab.backend, Admission(lab.database, frozenset("*")), 0)
        self.caller, self.tokens, self.answered = ToolCaller(lab.tasks, patience=60), {}, set()

    def step(self):
        room = self.random.choice(self.rooms)
        person = self.random.choice(room.members)
        weights = {
            self.add: 1 if len(self.secrets) > 4 else 40,
            self.state_an_interest: 0.4,
            self.search: 8,
            self.ask_by_name: 5,
            self.talk: 10,
            self.command: 6,
            self.click: 14,
            self.forge_a_click: 2,
            self.type_a_title: 1,
            self.call_with_a_token: 6,
            self.call_from_the_terminal: 2,
            self.sleep: 0.6,
            self.delete: 0.25,
            self.uninstall: 0.06,
        }
        [action] = self.random.choices(list(weights), list(weights.values()))
        action(person, room)
        self.check()

    def add(self, person, room):
        name = f"Draft{self._word().title()}"
        secret = self._secret(person, self._audience_of(room), room.channel.workspace, name)
        paper = another(name, SUBJECT)
        paper = replace(
            paper,
            title=f"{paper.title} of {secret.marker.title()}",
            authors=(f"Petra {secret.marker.title()}", "Ivo Marsh"),
            abstract=paper.abstract.replace("sound", f"{secret.marker} sound"),
            pages=[[part.replace("Adafactor", secret.marker) for part in page] for page in paper.pages],
        )
        if self.random.random() < 0.6:
            self.lab.upload(person, room, paper)
        else:
            self.lab.command(person, room, f"/paper arxiv.org/abs/{self.archive.publish(paper)}")

    def state_an_interest(self, person, room):
        secret = self._secret(person, {person})
        self.lab.command(person, room, f"/paper I work on {secret.marker} {SUBJECT}")

    def search(self, person, room):
        self._say_or_type(person, room, self.random.choice(SEARCHES))

    def ask_by_name(self, person, room):
        secret = self.random.choice(self.secrets)
        line = self.random.choice(
            ("{}", "summarize {}", "save {}", "queue {}", "which optimizer does {} use?")
        )
        misspelt = f"{secret.marker[:-1]}x"
        self._say_or_type(person, room, line.format(self.random.choice((secret.name, secret.name, misspelt))))

    def talk(self, person, room):
        thread = self.random.choice("12")
        for _ in range(3):
            line = self.random.choice(FOLLOW_UPS)
            reply = self.lab.mention(person, room, line, thread).reply
            if line == "yes" and words(reply).startswith("Shared"):
                asked = [each for each in self.lab.shown if each.to == {person} and each.room == room]
                questions = [
                    words(each.reply) for each in asked if "private. Share with" in words(each.reply)
                ]
                self._consent(person, room, questions[-1])
            self.check()
            person = self.random.choice((person, *room.members))

    def command(self, person, room):
        self.lab.command(person, room, self.random.choice(COMMANDS))

    def click(self, person, _room):
        """Up to three in a row, and Share more often than the rest."""
        seen = [each for each in self.lab.shown if person in each.to and person in each.room.members]
        shown = self.random.choice(seen[-4:]) if seen else None
        for _ in range(3):
            buttons = controls(shown.reply) if shown else {}
            # The one has a step of its own, and the other would add the paper anew.
            for label in ("Delete everything", "Look it up on arXiv"):
                buttons.pop(label, None)
            if not buttons:
                return
            weights = [12 if label.startswith("Share") else 1 for label in buttons]
            [label] = self.random.choices(list(buttons), weights)
            self._note_consent(person, shown, buttons[label])
            shown = self.lab.push(person, shown, buttons[label])
            self.check()

    def share_a_private_paper(self, person, room):
        self.add(person, dm_of(person))
        shown = self.lab.command(person, room, f"/paper {self.secrets[-1].name}")
        for _ in ("the card's button", "the confirmation"):
            buttons = controls(shown.reply)
            button = next(buttons[label] for label in buttons if label.startswith("Share"))
            self._note_consent(person, shown, button)
            shown = self.lab.push(person, shown, button)
        self.check()

    def forge_a_click(self, person, room):
        """With the id of a button from a reply that this person may never have seen."""
        other = self.random.choice(self.lab.shown)
        ids = controls(other.reply).values()
        # A stored search is named by a key that only those who saw its button know.
        papers = {paper.id for paper in other.reply.papers()}
        if ids := [each for each in ids if papers & set(each.split(":"))]:
            here = replace(other, room=room, is_private=self.random.random() < 0.5)
            self.lab.push(person, here, self.random.choice(ids))

    def type_a_title(self, person, room):
        for command, typed in (("paper", "Telling the Age of"), ("area", ""), ("daily", "")):
            self._check_text(self.lab.chat.suggest(room.channel, command, "topics", typed, person), {person})

    def call_with_a_token(self, person, _room):
        if person not in self.tokens:
            reply = self.lab.command(person, dm_of(person), "/saved token").reply
            self.tokens[person] = TOKEN_PATTERN.search(words(reply))[0]
        self._call_tools(self.gate.admit(self.tokens[person]))

    def call_from_the_terminal(self, _person, _room):
        self._call_tools(Actor(backend=self.lab.backend, person=LOCAL_PERSON, channel=LOCAL_CHANNEL))

    def _call_tools(self, actor):
        """With the ids of anyone's papers, which this caller may never have seen."""
        ids = sorted({paper.id for shown in self.lab.shown for paper in shown.reply.papers()}) or ["none"]
        names = [secret.name for secret in self.secrets]
        misspelt = [f"{secret.marker[:-1]}x" for secret in self.secrets]
        texts = [*[SUBJECT] * (len(names) + 1), *names, *misspelt]
        definitions = tool_definitions()
        # Adding has a step of its own: anyone who adds a link gets a copy for themselves.
        for name in self.random.sample(sorted(definitions.keys() - {"add_papers"}), 8):
            arguments = random_arguments(self.random, definitions[name].input_schema, ids, texts)
            try:
                result = self.caller.call(actor, name, arguments)
                self.answered.add(name)
            except CallFailed as failure:
                result = str(failure)
                assert "went wrong" not in result, (name, arguments)
            seen_before = self.counts["seen"]
            self._check_text(result, {actor.person}, f"{name}({arguments})")
            self.counts["seen by a tool call"] += self.counts["seen"] - seen_before

    def sleep(self, _person, _room):
        self.lab.next_day(self.rooms)
        while self.lab.texts.index_next(self.lab.library.snapshot().embedder):
            pass

    def delete(self, person, room):
        question = self.lab.command(person, room, "/saved delete")
        if button := controls(question.reply).get("Delete everything"):
            self.lab.push(person, question, button)
        self._check_gone([each for each in self.secrets if each.owner == person])
        self._check_revoked([person])

    def uninstall(self, _person, room):
        if workspace := room.channel.workspace:
            self.lab.chat.uninstalled(room.channel.platform, workspace, self.lab.now)
            self._check_gone(
                [each for each in self.secrets if workspace in (each.workspace, each.owner.workspace)]
            )
            self._check_revoked([person for person in self.tokens if person.workspace == workspace])

    def check(self):
        for shown in self.lab.shown[self.checked :]:
            assert "went wrong on my side" not in words(shown.reply)
            self._check_text((shown.reply.blocks, shown.reply.files), shown.to)
        self.checked = len(self.lab.shown)

    def _check_text(self, content, readers, call=""):
        text = repr(content).lower()
        for secret in self.secrets:
            if secret.marker in text:
                assert readers <= secret.audience, f"{call}\n{self._story(secret)}"
                self.counts["seen"] += 1

    def _story(self, secret):
        told = [each for each in self.lab.shown if secret.marker in words(each.reply).lower()]
        latest = [f"{each.asked} -> {words(each.reply)[:200]!r}" for each in (*told, *self.lab.shown[-3:])]
        return "\n".join([repr(secret), *latest])

    def _check_gone(self, secrets):
        self.check()
        for secret in secrets:
            assert not tables_with(self.lab.database, secret.marker)
            secret.audience = set()
            self.counts["deleted"] += 1

    def _check_revoked(self, people):
        for person in people:
            if person in self.tokens:
                assert self.gate.actor_of(self.tokens.pop(person)) is None

    def _note_consent(self, person, shown, button):
        """An audience grows only when its owner answers a question that names the paper."""
        question = words(shown.reply)
        if "private. Share with" in question and button.startswith("1:confirm"):
            self._consent(person, shown.room, question)

    def _consent(self, person, room, question):
        for secret in self.secrets:
            if secret.owner == person and secret.audience and secret.marker in question.lower():
                secret.audience |= self._audience_of(room)
                self.counts["shared"] += 1

    def _audience_of(self, room):
        if room.readers is not Readers.WORKSPACE:
            return set(room.everyone)
        here = [each for each in self.rooms if each.channel.workspace == room.channel.workspace]
        return {person for each in here for person in each.members}

    def _say_or_type(self, person, room, text):
        if self.random.random() < 0.5:
            self.lab.mention(person, room, text, self.random.choice("12"))
        else:
            self.lab.command(person, room, f"/paper {text}")

    def _secret(self, owner, audience, workspace="", name="nothing"):
        self.secrets.append(Secret(f"zq{self._word()}", owner, audience, workspace, name))
        return self.secrets[-1]

    def _word(self):
        return "".join(self.random.choices("bdfgklmnprtv", k=7))


@pytest.mark.parametrize("rooms", [SLACK_ROOMS, DISCORD_ROOMS], ids=["slack", "discord"])
def test_no_marker_reaches_anyone_outside_its_audience(lab, archive, rooms):
    scene = Scene(lab, archive, rooms, seed=1)
    for number in range(STEPS):
        scene.step()
        # Chance alone may bring neither of these.
        if number == STEPS // 4:
            scene.share_a_private_paper(rooms[0].members[0], rooms[0])
        if number == STEPS * 3 // 4:
            owner = scene.secrets[0].owner
            scene.delete(owner, dm_of(owner))
    assert scene.counts["seen"] > 200
    assert scene.counts["seen by a tool call"] > 20
    assert len(scene.answered) > 0.8 * len(tool_definitions())
    assert scene.counts["shared"]
    assert scene.counts["deleted"]
    assert any(lab.posts.values())
