"""Tokens and cost."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from resumo.session.jsonl import Json
from resumo.session.values import as_number, as_object

_Count = Annotated[int, Meta(gt=-(1 << 62), lt=1 << 62)]  # JSON allows integers too large for a float


class Cost(Struct, frozen=True, gc=False):
    total: float = 0.0


class Usage(Struct, frozen=True, gc=False, rename="camel"):
    """`input` leaves out cached tokens. The cost is in US dollars."""

    input: _Count = 0
    output: _Count = 0
    cache_read: _Count = 0
    cache_write: _Count = 0
    cost: Cost = Cost()

    @property
    def tokens(self) -> int:
        """For one reply, this is the size of the context after it."""
        return self.input + self.output + self.cache_read + self.cache_write


def read_usage(value: object) -> Usage:
    fields = as_object(value)
    counts = [int(as_number(fields.get(name))) for name in ("input", "output", "cacheRead", "cacheWrite")]
    cost = Cost(float(as_number(as_object(fields.get("cost")).get("total"))))
    return Usage(counts[0], counts[1], counts[2], counts[3], cost)


def add_up(usages: Iterable[Usage]) -> Usage:
    fresh = output = read = written = 0
    cost = 0.0
    for usage in usages:
        fresh += usage.input
        output += usage.output
        read += usage.cache_read
        written += usage.cache_write
        cost += usage.cost.total
    return Usage(fresh, output, read, written, Cost(cost))


def usage_field(*, input: int = 0, output: int = 0, cache_read: int = 0, cache_write: int = 0) -> Json:
    """The full `usage` of an assistant message, at no cost. xcsh and oh-my-pi refuse a file without it."""
    counts = {"input": input, "output": output, "cacheRead": cache_read, "cacheWrite": cache_write}
    return {**counts, "totalTokens": sum(counts.values()), "cost": dict.fromkeys([*counts, "total"], 0)}


def add_usage_fields(fields: list[Json]) -> Json:
    """The sum of several full `usage` fields."""
    total = usage_field()
    for field in fields:
        for sums, values in (total, field), (total["cost"], field["cost"]):
            sums |= {name: sums[name] + values[name] for name in sums if name != "cost"}
    return total
