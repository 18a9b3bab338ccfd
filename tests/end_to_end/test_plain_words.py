"""Conversations in plain words, each through both platforms."""

import pytest

from tests.harness.invented import HYPERGRID, TABULA, TABULA_AUTHOR, how_many

# Each line, with what its reply must hold.
CONVERSATIONS = {
    "saving": [
        ("graph neural networks", "2. "),
        ("save the first three", "Saved"),
        ("what have I saved", "3 papers"),
        ("remove the last one", "Removed"),
        ("what have I saved", "2 papers"),
    ],
    "scheduling": [
        ("post a robotics paper here weekdays 8am pacific", "08:00 America/Los_Angeles on weekdays"),
        ("actually make it 10:30", "10:30 America/Los_Angeles on weekdays, on “robotics”"),
        ("pause until january", "1 January"),
        ("stop", "Unsubscribed"),
    ],
    "following": [
        ("papers by Mara Okonkwo", "by Mara Okonkwo"),
        ("who does she work with most", "Tobias Lindqvist"),
        ("alert me when she has something new", 'Following: author:"Mara Okonkwo"'),
    ],
    "recommending": [
        ("I work on quantization", "Your interests: quantization"),
        ("recommend something", "on “quantization”"),
        ("another one", "My pick"),
        ("put it in the reading group queue", "is in the queue"),
    ],
    "citing": [
        (f"compare {TABULA} and {HYPERGRID}", TABULA_AUTHOR),
        ("cite both", "Varnhagen, Ilse"),
        ("in APA?", "Varnhagen, I., & Oyelaran, P. (2021)"),
    ],
    "asking": [
        ("the paper that learns logical rules from tables", TABULA),
        ("tldr?", "soft conjunctions"),
        ("what optimizer did they use?", "The abstract doesn't say"),
        ("how long does StickerProof take to certify CIFAR-10?", "43 seconds"),
    ],
    "narrowing": [
        ("federated learning but not privacy stuff", "without privacy"),
        ("more", "6–"),
        ("only the iclr ones", "ICLR · without privacy"),
    ],
    "absent": [
        ("the BERT paper", "is not in this library"),
        ("most cited papers on GANs", "I don't have citation counts"),
    ],
    "counting": [
        ("how many from iclr", f"{how_many(venue='ICLR')} papers"),
        ("what fraction is about diffusion", "% of"),
    ],
    "about the bot": [
        ("do you read PDFs?", "full text"),
        ("who can see what I ask?", "only you see them"),
        (f"find {HYPERGRID} and save it", f"Saved {HYPERGRID}"),
        ("undo that", "Removed"),
    ],
}


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_a_conversation(user, name):
    speaker = user.colleague().in_dm()
    for line, held in CONVERSATIONS[name]:
        assert held in speaker.say(line).text


def test_an_action_in_a_channel_is_undone_by_its_button(user):
    made = user.say("send us a paper on diffusion every monday at 9")
    assert "09:00" in made.text
    assert "Unsubscribed" in user.click(made, "Undo").text
    assert "no subscription" in user.command("/daily status").text
