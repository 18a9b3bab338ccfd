"""Channels in memory, which keep their posts."""

from collections import defaultdict

from bot.jobs.sender import HistoryUnreadable, names_delivery
from tests.harness.replies import controls


class Channels:
    """A Sender. For each send, the next of a channel's `before` and `after` is raised or called."""

    def __init__(self):
        self.posts, self.before, self.after = defaultdict(list), defaultdict(list), defaultdict(list)
        self.readable, self.sends = True, 0

    def serves(self, channel):
        return True

    def send(self, channel, reply, delivery_id, seconds):
        assert names_delivery(controls(reply).values(), delivery_id)
        self.sends += 1
        _next_fault(self.before[channel])
        self.posts[channel].append(reply)
        anchor = str(len(self.posts[channel]))
        _next_fault(self.after[channel])
        return anchor

    def find(self, channel, delivery_id, since):
        if not self.readable:
            raise HistoryUnreadable("the bot may not read history")
        for number, post in enumerate(self.posts[channel], 1):
            if names_delivery(controls(post).values(), delivery_id):
                return str(number)
        return None


def _next_fault(faults):
    fault = faults.pop(0) if faults else None
    if isinstance(fault, Exception):
        raise fault
    if fault:
        fault()
