"""The rows of the picker: search hits by rank, or sessions by age with forks under their parent."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from resumo.catalog.listing import Listing
from resumo.catalog.search import Hit


class Row(Struct, frozen=True, gc=False):
    listing: Listing
    depth: int = 0
    """How many of its ancestors are listed."""
    hit: Hit | None = None


def nested(listings: Iterable[Listing]) -> list[Row]:
    """`listings` come newest first. A family takes the place of its newest member."""
    sessions = list(listings)
    named: dict[str | None, int] = {
        name: number for number, one in enumerate(sessions) for name in (one.id, str(one.path))
    }
    children: dict[int | None, list[int]] = defaultdict(list)
    placed: set[int] = set()
    for number in range(len(sessions)):
        climbed: set[int] = set()
        member: int | None = number
        while member is not None and member not in placed:
            placed.add(member)
            climbed.add(member)
            parent = named.get(sessions[member].parent)
            parent = None if parent in climbed else parent  # files can name each other as parents
            children[parent].append(member)
            member = parent

    rows = []
    waiting = [(number, 0) for number in reversed(children[None])]
    while waiting:
        number, depth = waiting.pop()
        rows.append(Row(sessions[number], depth))
        waiting += [(child, depth + 1) for child in reversed(children.get(number, ()))]
    return rows
