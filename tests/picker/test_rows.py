import random
from datetime import UTC, datetime
from pathlib import Path

from resumo.catalog.listing import Listing
from resumo.tui.picker.rows import nested


def shape(parents):
    """`parents` maps each session, newest first, to what it was forked from."""
    now = datetime.now(UTC)
    listings = [
        Listing(name, Path(f"/{name}"), "xcsh", "", None, now, 0, parent=parent)
        for name, parent in parents.items()
    ]
    return [(row.listing.id, row.depth) for row in nested(listings)]


def test_a_family_takes_the_place_of_its_newest_member():
    parents = {"grandchild": "/child", "alone": "unlisted", "sibling": "root", "child": "root", "root": None}
    assert shape(parents) == [("root", 0), ("child", 1), ("grandchild", 2), ("sibling", 1), ("alone", 0)]


def test_every_session_gets_one_row_whatever_the_links():
    rng = random.Random(1)
    for _ in range(200):
        names = list("abcdefgh")
        assert (
            sorted(name for name, _ in shape({name: rng.choice([*names, None]) for name in names})) == names
        )
    assert len(shape({str(number): str(number + 1) for number in range(5000)})) == 5000
