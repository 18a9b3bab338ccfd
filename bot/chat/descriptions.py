"""What each slash command is for, as a platform lists it while people type."""

DESCRIPTIONS = {
    "paper": "Find a paper, or ask a question",
    "area": "See the library's areas, or one topic",
    "daily": "Today's paper, and this channel's subscriptions",
    "saved": "Your reading list",
}
