"""Made-up papers in fields that share no words, for tests and simulations of picks and posts."""

import random

from bot.papers.record import Record

FIELDS = {
    "glaciers": "moraine crevasse firn calving meltwater serac icefall permafrost snowline fjord tundra",
    "beekeeping": "hive pollen nectar drone swarm honeycomb larva apiary varroa propolis forager brood",
    "sailing": "keel rudder spinnaker mast hull regatta tack halyard jib mooring ballast tiller",
    "pottery": "kiln glaze clay porcelain slip bisque stoneware terracotta wheel raku grog crackle",
    "violins": "bow rosin fingerboard vibrato spruce varnish soundpost scroll luthier peg purfling gut",
    "cheese": "rennet curd whey rind brine cheddar mould cave ripening gouda lactose churn",
}


def paper(field, number, **facts):
    """Its own name, such as "Glaciers7x", is a word of no other paper."""
    name = f"{field.capitalize()}{number}x"
    a, b, c, d = random.Random(name).sample(FIELDS[field].split(), 4)
    usual = {
        "title": f"{name}: {a} and {b} in {field}",
        "authors": (f"Ada {name}",),
        "abstract": f"Little is known of {field} and its {c}. We propose {name}, which relates {a} to {d}.",
        "venue": "ICLR",
        "year": 2021,
        "track": "poster",
    }
    return Record(**usual | facts)


def papers(each):
    return [paper(field, number) for field in FIELDS for number in range(each)]
