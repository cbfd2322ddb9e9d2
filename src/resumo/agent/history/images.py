"""Which of a history's images are sent. The limits are those of the strictest provider."""

from collections import Counter

from pybase64 import b64decode

from resumo.session.jsonl import Json
from resumo.session.messages import image_block, text_block
from resumo.session.values import as_text

IMAGE_TYPES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp"})

# Sizes are of the base64 text, which is what the providers measure.
_MAX_SIZE = 5 << 20
_MAX_TOTAL_SIZE = 15 << 20
_MAX_COUNT = 20  # with more, Anthropic refuses any that is over 2000 pixels wide


def fit_images(messages: list[Json], media_types: frozenset[str]) -> list[str]:
    """Replace each image that cannot be sent with a placeholder, in place, and say what was replaced."""
    replaced: Counter[str] = Counter()
    count = size = 0
    for message in reversed(messages):
        content = message["content"]
        for index, block in reversed(list(enumerate(content))):
            if block["type"] != "image":
                continue
            data = "".join(as_text(block.get("data")).split())
            media_type = _media_type(data)
            if len(data) > _MAX_SIZE:
                reason = f"larger than {_MAX_SIZE >> 20} MB"
            elif media_type is None:
                reason = "missing, damaged or of an unknown format"
            elif media_type not in media_types:
                reason = "not accepted by this model"
            elif message.get("isError"):
                reason = "part of an error result"
            elif count == _MAX_COUNT or size + len(data) > _MAX_TOTAL_SIZE:
                reason = "only the latest images fit in a request"
            else:
                content[index] = image_block(data, media_type)
                count, size = count + 1, size + len(data)
                continue
            content[index] = text_block(f"[Image left out: {reason}]")
            replaced[reason] += 1
    return [
        f"Left {number} image{'s' * (number > 1)} out of the request: {reason}."
        for reason, number in replaced.items()
    ]


def _media_type(data: str) -> str | None:
    """By the image's own bytes: Anthropic refuses one whose recorded type is wrong."""
    try:
        image = b64decode(data, validate=True)
    except ValueError:
        return None
    if image.startswith(b"RIFF") and image[8:12] == b"WEBP":
        return "image/webp"
    starts = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}
    return next((media_type for start, media_type in starts.items() if image.startswith(start)), None)
