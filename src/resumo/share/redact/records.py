"""Redacts JSON records in two passes, so that a secret found in the last is also gone from the first."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

from resumo.errors import ResumoError
from resumo.session.jsonl import BadRecord, Json, decode, encode
from resumo.session.messages import text_block
from resumo.session.values import as_text
from resumo.settings import Redact
from resumo.share.redact import pictures
from resumo.share.redact.names import Suspicion, suspicion
from resumo.share.redact.scrub import Placeholders, Scrubber
from resumo.share.redact.search import Search, searching
from resumo.share.redact.secret import to_bytes
from resumo.share.redact.shapes import is_distinctive

_BATCH_BYTES = 1 << 20
_HEADER = re.compile("(?i)(?:cookie|authorization)$")


class Redaction:
    """The counts are complete once `lines` has given its last line."""

    def __init__(self, settings: Redact, homes: Iterable[str], *, keep_images: bool) -> None:
        self._settings = settings
        self._homes = [_home_pattern(home) for home in homes]
        self._keep_images = keep_images
        self._placeholders = Placeholders()
        self.secrets = self._placeholders.counts
        self.images = 0

    def lines(self, records: Iterable[Json], withheld: Iterable[Json]) -> Iterator[bytes]:
        """`records` as redacted JSON. `withheld` do not leave, but may show what is a secret in those that do."""
        try:
            with searching(self._settings) as search, tempfile.TemporaryFile(buffering=1 << 18) as spool:
                reader = _Reader(search, self._placeholders, self._keep_images)
                spool.writelines(reader.read(record) + b"\n" for record in records)
                self.images = reader.images if self._keep_images else 0
                reader.placeholders = Placeholders()  # what does not leave is not counted
                for record in withheld:
                    reader.read(record)
                reader.flush()
                search.look_at_environment()
                scrubber = Scrubber(search.secrets(), self._placeholders)
                spool.seek(0)
                yield from (self._rewritten(line[:-1], scrubber) for line in spool)
        except BadRecord:  # a sub-agent's entries lie a few levels deeper than they did in its own file
            raise ResumoError("An entry is nested too deeply to be redacted.") from None

    def _rewritten(self, line: bytes, scrubber: Scrubber) -> bytes:
        if scrubber.may_change(line):
            line = encode(_scrubbed(decode(line), scrubber))
        for home in self._homes:
            line = home.sub(b"~", line)
        return line


class _Reader:
    """Hands every string and key to the search, and deals with what only a record's structure shows."""

    def __init__(self, search: Search, placeholders: Placeholders, keep_images: bool) -> None:
        self.placeholders = placeholders
        self.images = 0
        self._search = search
        self._keep_images = keep_images
        self._strings: dict[str, None] = {}
        self._size = 0
        self._plain_keys: set[str] = set()

    def read(self, record: Json) -> bytes:
        self._object(record)
        line = encode(record)
        self._size += len(line)
        if self._size > _BATCH_BYTES:
            self.flush()
        return line

    def flush(self) -> None:
        self._search.look_at(self._strings)
        self._strings, self._size = {}, 0

    def _object(self, fields: Json) -> None:
        if fields.get("type") == "image" and not self._image(fields):
            return
        if not self._plain_keys.issuperset(fields):
            self._keys(fields)
        self._members(fields, fields.items())

    def _members(self, holder: Any, members: Iterable[tuple[Any, Any]]) -> None:
        strings = self._strings
        for place, member in members:
            kind = type(member)
            if kind is str:
                if len(member) > pictures.SHORTEST and (
                    pictures.DATA_URL_SIGN in member or pictures.is_picture(member)
                ):
                    holder[place] = self._with_pictures(member)
                else:
                    strings[member] = None
            elif kind is dict:
                self._object(member)
            elif kind is list and member:
                if type(member[0]) is str:  # perhaps a command, whose flags name the words after them
                    strings[" ".join(word for word in member if type(word) is str and len(word) < 512)] = None
                self._members(member, enumerate(member))

    def _keys(self, fields: Json) -> None:
        for key in [key for key in fields if key not in self._plain_keys]:
            self._strings[key] = None
            if key in ("value", "Value"):
                names = (fields.get(label) for label in ("name", "Name", "key", "Key"))
                self._named_field(fields, key, next(filter(None, map(as_text, names)), ""))
            elif _HEADER.search(key) or suspicion(to_bytes(key)):
                self._named_field(fields, key, key)
            else:
                self._plain_keys.add(key)

    def _named_field(self, fields: Json, key: str, name: str) -> None:
        """A value that cannot be looked for elsewhere, being a number or too common, is replaced here."""
        value = fields[key]
        if type(value) is int and suspicion(to_bytes(name)) is not Suspicion.PASSWORD:
            return
        for item in value if type(value) is list else [value]:
            if type(item) in (str, int):
                if _HEADER.search(name):
                    self._strings[f"{name}: {item}"] = None
                secret = self._search.field_secret(name, str(item))
                if secret and item is value and not (type(item) is str and is_distinctive(secret.value)):
                    fields[key] = self.placeholders.of(secret)

    def _image(self, block: Json) -> bool:
        """Whether the block is still there."""
        data = block.get("data")
        if not self._keep_images and ("data" in block or "source" in block):
            block.clear()
            block |= text_block(pictures.LEFT_OUT)
            return False
        if isinstance(data, str) and not pictures.is_picture(data):
            self.images += 1  # the others are counted as strings
        return True

    def _with_pictures(self, string: str) -> str:
        if pictures.is_picture(string):
            text, count = pictures.LEFT_OUT, 1
        else:
            text, count = pictures.DATA_URL.subn(pictures.LEFT_OUT, string)
        self._strings[text] = None
        self.images += count
        return string if self._keep_images else text


def _scrubbed(value: Any, scrubber: Scrubber) -> Any:
    match value:
        case str():
            return scrubber.scrub(value)
        case dict():
            return {scrubber.scrub(key): _scrubbed(item, scrubber) for key, item in value.items()}
        case list():
            return [_scrubbed(item, scrubber) for item in value]
    return value


def _home_pattern(home: str) -> re.Pattern[bytes]:
    """For JSON text. A home as short as `/root` is also a common folder, so it must open the path."""
    path = re.escape(encode(home)[1:-1])
    opens = rb"(?:(?<![\w.+~/-]%b)|(?<=\\[nt]%b)|(?<=://%b))" % (path, path, path)
    return re.compile(path + (opens if home.count("/") == 1 else b"") + rb"(?![\w+-]|\.\w)")
