"""Floors under the figures for topics, the map and daily picks, on the four listings."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from benchmarks import picks
from benchmarks.area_labels import development_topics, f1
from benchmarks.areas import map_figures, mean_f1
from bot.intents.query_parser import parse_query
from bot.search.areas.area_map import library_areas
from bot.search.areas.membership import topic_rows
from bot.search.caching import SnapshotCache
from bot.search.index.vectors import Vectors


def test_topics_of_the_listings_hold_their_papers(listings, shared):
    snapshot = listings.library.snapshot()
    assert mean_f1(snapshot, development_topics(snapshot, shared)) >= 0.72


def test_the_map_of_the_listings_covers_them_evenly(listings):
    areas, covered, largest = map_figures(listings.library.snapshot())
    assert 20 <= areas <= 100
    assert covered >= 0.9
    assert largest <= 0.15
    assert {"Federated learning", "Diffusion models"} <= {
        area.name for area in library_areas(listings.library.refresh())
    }


@pytest.mark.parametrize("topic", ["medieval pottery", "coral reef bleaching"])
def test_a_topic_of_another_science_has_no_papers(listings, topic):
    snapshot = listings.library.snapshot()
    assert not len(topic_rows(snapshot, parse_query(topic, snapshot.catalogue)))


def test_the_first_papers_to_be_embedded_do_not_crowd_into_a_topic(listings):
    whole = listings.library.snapshot()
    query = parse_query("federated learning", whole.catalogue)
    right = set(topic_rows(whole, query).tolist())
    first = np.ones(len(whole.catalogue), dtype=bool)
    first[sorted(right)[3:]] = first[700:] = False
    vectors = Vectors(whole.vectors.model, whole.vectors.matrix * first[:, None], first)
    assert f1(topic_rows(replace(whole, vectors=vectors, cache=SnapshotCache()), query).tolist(), right) > 0.8


def test_on_the_listings_a_channel_likes_most_of_its_picks(listings, shared, database):
    channels = picks.readers(development_topics(listings.library.snapshot(), shared), 6)
    liked, _, topics_served, _ = picks.summary(
        channels, partial(picks.by_paperbot, database, listings.library)
    )
    assert float(liked) >= 17
    assert float(topics_served) >= 2
