"""The two spellings of time in a session: ISO text on entries, Unix milliseconds on messages."""

import time
from datetime import UTC, datetime


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def to_iso(ms: float) -> str:
    moment = datetime.fromtimestamp(ms / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def to_ms(iso: object) -> int:
    """0 for anything that is not an ISO time."""
    try:
        return round(datetime.fromisoformat(str(iso)).timestamp() * 1000)
    except (ValueError, OverflowError):
        return 0
