"""The step alone: a conversation and a message in, intents out, on the invented library."""

import json
from datetime import date

import pytest

from bot.answers.metadata_answers import Detail
from bot.answers.summaries import Aspect
from bot.intents import actions as a
from bot.intents import intent as i
from bot.intents.conversation import Conversation, Stage
from bot.intents.intent import IT, Pointer, Pointing
from bot.intents.model import intent_model
from bot.intents.understanding import search_query, understand, understand_command
from bot.search.query import Order, Query, Topics
from bot.stored_values import decode, encode
from training.intents.corpus import phrasings_digest

TODAY = date(2026, 12, 2)
FIRST_THREE = Pointer(Pointing.SCREEN, (1, 2, 3), is_ordinal=True)
LAST = Pointer(Pointing.SCREEN, (-1,), is_ordinal=True)
SECOND = Pointer(Pointing.SCREEN, (2,), is_ordinal=True)

# Each intent is its class, and the values of the fields that matter.
TABLE = [
    ("paper", "save that", a.Save, {"papers": (IT,)}),
    ("list", "save the first three", a.Save, {"papers": (FIRST_THREE,)}),
    ("none", "what have I saved", a.ShowSaved, {}),
    ("saved", "remove the last one", a.Unsave, {"papers": (LAST,)}),
    ("paper", "put it in the reading group queue", a.Nominate, {"papers": (IT,)}),
    (
        "none",
        "post an agents paper here weekdays 8am pacific",
        a.Subscribe,
        {"time": "08:00", "zone": "America/Los_Angeles", "days": "01234", "topics": Topics(("agents",))},
    ),
    ("none", "send me a paper on diffusion every monday at 9", a.Subscribe, {"days": "0", "time": "09:00"}),
    ("subscription", "actually make it 10:30", a.Subscribe, {"time": "10:30", "topics": None}),
    ("subscription", "noon Berlin time is better", a.Subscribe, {"time": "12:00", "zone": "Europe/Berlin"}),
    ("subscription", "except sunday", a.Subscribe, {"days_off": "6", "topics": None}),
    ("subscription", "pause until january", a.PausePosts, {"until": date(2027, 1, 1)}),
    ("subscription", "stop", a.Unsubscribe | a.StopAll, {}),
    (
        "person",
        "alert me when she has something new",
        a.FollowTopics,
        {"topics": (Topics.by_author("Mara Okonkwo"),)},
    ),
    ("none", "recommend something", a.Recommend, {"topic": ""}),
    ("pick", "another one", a.Recommend, {}),
    ("none", "a paper on reasoning for this week", a.Recommend, {"topic": "reasoning"}),
    ("none", "I work on quantization", a.AddInterests, {"topics": ("quantization",)}),
    ("paper", "bibtex pls", i.Cite, {"papers": (IT,), "style": "bibtex"}),
    ("list", "cite both", i.Cite, {"papers": (Pointer(Pointing.BOTH),)}),
    ("citation", "in APA?", i.Cite, {"style": "apa"}),
    ("paper", "tldr?", i.Summarize, {"papers": (IT,)}),
    ("paper", "how many params", i.Ask, {"about": (IT,)}),
    ("paper", "is there code", i.LookUp, {"detail": Detail.CODE}),
    ("paper", "what are the main results", i.Summarize, {"aspect": Aspect.RESULTS}),
    ("paper", "how is it different from LoRA", i.Compare, {"names": ["LoRA"]}),
    ("paper", "does WaveGrad need many iterations?", i.Ask, {"names": ["WaveGrad"]}),
    ("paper", "what was the first paper on continual learning?", i.Find, {"order": Order.OLDEST}),
    ("list", "only the iclr ones", i.Find, {"topic": "graph networks", "filters": "ICLR"}),
    ("list", "any with code?", i.Find, {"topic": "graph networks", "filters": "with a link to code"}),
    ("list", "newest first", i.Find, {"topic": "graph networks", "order": Order.NEWEST}),
    ("list", "drop the 2021 ones", i.Find, {"topic": "graph networks", "filters": "not 2021"}),
    ("list", "the 2nd one", i.Show, {"papers": (SECOND,)}),
    ("paper", "no, the other one", i.Show, {"papers": (Pointer(Pointing.OTHER),)}),
    ("list", "more", i.Find, {"start": 5}),
    (
        "paper",
        "what else have they written",
        i.Find,
        {"topic": "", "filters": "by Ilse Varnhagen or Piet Oyelaran"},
    ),
    ("none", "federated learning but not privacy stuff", i.Find, {"filters": "without privacy"}),
    ("none", "3 papers on pruning with code", i.Find, {"count": 3, "filters": "with a link to code"}),
    (
        "none",
        "anything from Yejin Choi's group at ACL or EMNLP",
        i.Find,
        {"topic": "", "filters": "ACL or EMNLP · by Yejin Choi"},
    ),
    ("none", "carlini et al 2024", i.Find, {"topic": "", "filters": "2024 · by carlini"}),
    ("none", "most cited papers on GANs", i.Find, {"unsupported": i.UnsupportedFilters(citations=True)}),
    (
        "none",
        "speech papers from Nvidia",
        i.Find,
        {"unsupported": i.UnsupportedFilters(affiliation="Nvidia")},
    ),
    ("none", "diffusion for text generation", i.Find, {"topic": "diffusion for text generation"}),
    ("none", "the ViT paper", i.Show, {"names": ["ViT"]}),
    ("none", "compare llama 2 and mistral", i.Compare, {"names": ["llama 2", "mistral"]}),
    ("none", "give me an overview of offline RL", i.Overview, {"topic": "offline RL"}),
    ("none", "how many from acl", i.Count, {"filters": "ACL"}),
    ("none", "what fraction is about LLMs", i.Count, {"topic": "LLMs"}),
    ("person", "who does she work with most", i.TopAuthors, {"filters": "by Mara Okonkwo"}),
    ("none", "do you read PDFs?", i.Help, {"topic": i.HelpTopic.READING}),
    ("none", "who can see what I ask?", i.Help, {"topic": i.HelpTopic.PRIVACY}),
    ("paper", "lunch?", i.SmallTalk, {}),
    ("paper", "nvm", i.SmallTalk, {"remark": i.Remark.NEVER_MIND}),
    ("none", "ACL tears", i.Find, {"topic": "ACL tears", "filters": ""}),
    ("none", "settings matter", i.Find, {"topic": "settings matter"}),
]


@pytest.fixture(scope="module")
def snapshot(invented):
    return invented.library.snapshot()


@pytest.fixture(scope="module")
def conversations(snapshot):
    catalogue = snapshot.catalogue
    ids = [catalogue.ids[catalogue.names.by_title_part("Tab-Rules")[0]], *catalogue.ids[:4]]
    search, start = Query("graph networks", "graph networks"), Conversation()
    listed = start.listing(Stage.LIST, ids, i.Find(search), next_page=i.Find(search, start=5))
    pick = a.Recommend(Query("", ""))
    return {
        "none": start,
        "list": listed,
        "paper": listed.about(ids[0]),
        "citation": listed.about(ids[0], Stage.CITATION),
        "saved": start.listing(Stage.SAVED, ids, a.ShowSaved()),
        "person": start.listing(Stage.PERSON, ids, i.Find(Query("", "")), person="Mara Okonkwo"),
        "pick": start.listing(Stage.PICK, ids[:1], pick, next_page=pick),
        "subscription": start.then(Stage.SUBSCRIPTION, subscription=1),
    }


def fields_of(intent):
    fields = vars(intent) | vars(getattr(intent, "query", intent)) | vars(getattr(intent, "args", intent))
    refs = fields.get("papers") or fields.get("about") or ()
    filters = fields["filters"].describe() if "filters" in fields else None
    return fields | {"filters": filters, "names": [r.query.topic for r in refs if isinstance(r, i.Named)]}


@pytest.mark.parametrize(("after", "message", "kind", "fields"), TABLE, ids=[row[1] for row in TABLE])
def test_a_message_has_its_intent(snapshot, conversations, after, message, kind, fields):
    (intent,) = understand(message, conversations[after], snapshot, TODAY)
    assert isinstance(intent, kind)
    assert {name: fields_of(intent)[name] for name in fields} == fields
    assert decode(json.loads(json.dumps(encode(intent)))) == intent


@pytest.mark.parametrize(
    ("message", "kinds"),
    [
        ("save it and give me the bibtex", [a.Save, i.Cite]),
        ("find papers on pruning and save the first one", [i.Find, a.Save]),
        ("detect and remove backdoors", [i.Find]),
    ],
)
def test_two_requests_are_told_from_one(snapshot, conversations, message, kinds):
    assert list(map(type, understand(message, conversations["paper"], snapshot, TODAY))) == kinds


def test_no_title_of_the_library_is_an_action_or_small_talk(snapshot, conversations):
    titles = [paper.title for paper in snapshot.papers(range(0, len(snapshot.catalogue), 3)) if paper.title]
    read = {
        type(each) for title in titles for each in understand(title, conversations["paper"], snapshot, TODAY)
    }
    assert read == {i.Find}


@pytest.mark.parametrize(
    ("typed", "fields"),
    [
        ("subscribe 9 p.m. UTC +2", {"time": "21:00", "zone": "Etc/GMT-2", "topics": None}),
        ("subscribe noon Berlin time except sunday", {"time": "12:00", "days_off": "6", "topics": None}),
        ("change 1", {"number": 1, "time": None}),
        ("change 1 8", {"number": 1, "time": "08:00"}),
    ],
)
def test_a_command_is_read_exactly(snapshot, typed, fields):
    (intent,) = understand_command("daily", typed, {}, Conversation(), snapshot, TODAY)
    assert {name: fields_of(intent)[name] for name in fields} == fields


@pytest.mark.parametrize(
    ("typed", "topic"),
    [
        ("Could you recommend research that explores flood maps?", "flood maps"),
        ("hi, I’m looking for recent work about flood maps", "flood maps"),
        ("Has anyone looked into flood maps?", "flood maps"),
        ("point clouds of rivers", "point clouds of rivers"),
        ("research agents", "research agents"),
        ("one-shot learning", "one-shot learning"),
    ],
)
def test_the_request_is_no_part_of_the_topic(snapshot, typed, topic):
    assert search_query(typed, snapshot).topic == topic


def test_the_weights_are_those_of_the_phrasings():
    assert intent_model().alphabet.digest == phrasings_digest(), "run python -m training.intents"
