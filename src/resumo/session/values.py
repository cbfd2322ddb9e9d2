"""Tolerant access to parsed JSON: any field of a session may be missing or of the wrong type."""

import math

from resumo.session.jsonl import Json


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_number(value: object) -> float:
    if isinstance(value, float):
        return value if math.isfinite(value) else 0
    return value if isinstance(value, int) and abs(value) < 1 << 63 else 0
