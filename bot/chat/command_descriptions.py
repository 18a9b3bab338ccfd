"""What each slash command is for, as a platform lists it while people type."""

DESCRIPTIONS = {
    "paper": "Find a paper, or ask a question",
    "area": "See the library's areas, or one topic",
    "daily": "Today's paper, and this channel's subscriptions",
    "reading": "Your reading list",
}
NO_PAPER_LINKED = "No paper of this library is linked there, and none that I could add."
