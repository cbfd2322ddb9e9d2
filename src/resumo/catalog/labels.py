"""How the facts of a listing read, in the picker and in tables."""

import os
import time

from resumo.catalog.listing import Listing
from resumo.terminal_text import one_line

_AGES = (("y", 365 * 86400), ("mo", 30 * 86400), ("d", 86400), ("h", 3600), ("m", 60))


def age(listing: Listing) -> str:
    seconds = time.time() - listing.modified.timestamp()
    return next((f"{seconds // length:.0f}{unit}" for unit, length in _AGES if seconds >= length), "now")


def size(listing: Listing) -> str:
    amount = float(listing.size)
    for unit in ("kB", "MB", "GB"):  # noqa: B007
        if (amount := amount / 1000) < 999.5:
            break
    return f"{amount:.1f} {unit}" if amount < 9.95 else f"{amount:.0f} {unit}"


def title(listing: Listing) -> str:
    """With what is wrong in front, where a narrow terminal does not cut it off."""
    if listing.problem is None:
        return one_line(listing.label)
    return one_line(f"[{listing.problem.kind}] {listing.label or listing.path.name}")


def directory(listing: Listing) -> str:
    home = os.path.expanduser("~")
    in_home = f"{listing.cwd}/".startswith(f"{home}/")
    return one_line("~" + listing.cwd.removeprefix(home) if in_home else listing.cwd, 1000)
