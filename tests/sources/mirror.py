"""The loopback archive, for reading a live source without its pauses."""

from bot.sources.listing import Services
from tests.harness.archive import Archive
from tests.sources.samples import read_one


class Mirror(Archive):
    def __init__(self):
        super().__init__()
        self.pauses = []

    def read(self, target, **credentials):
        return read_one(target, services=Services(mirror=self.url, sleep=self.pauses.append, **credentials))
