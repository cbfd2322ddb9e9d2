"""The two spellings of time in a session: ISO text on entries, Unix milliseconds on messages."""

import time
from datetime import UTC, datetime

_YEAR_10000_MS = 253_402_300_800_000


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def to_iso(ms: float) -> str:
    moment = datetime.fromtimestamp(ms / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def to_ms(iso: object) -> int:
    """0 for anything that is not an ISO time that `to_iso` could give back."""
    try:
        ms = round(datetime.fromisoformat(iso).timestamp() * 1000) if isinstance(iso, str) else 0
    except (ValueError, OverflowError):
        return 0
    return ms if 0 < ms < _YEAR_10000_MS else 0
