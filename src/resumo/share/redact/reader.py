"""The one walk through each record."""

import os
import re
from collections.abc import Iterable
from typing import Any

from resumo.session.jsonl import Json, encode
from resumo.session.messages import text_block, text_of
from resumo.session.values import as_object, as_text
from resumo.share.redact import pictures
from resumo.share.redact.labelled import KEY_FILES
from resumo.share.redact.names import Suspicion, suspicion
from resumo.share.redact.search import Search
from resumo.share.redact.secret import Secret, to_bytes
from resumo.share.redact.shapes import is_distinctive

_BATCH_BYTES = 1 << 20
_HEADER = re.compile("(?i)(?:cookie|authorization)$")
# What providers attach for themselves. `partialJson` repeats arguments in a form that the rules read less well.
_OPAQUE_FIELDS = frozenset(
    {"thinkingSignature", "textSignature", "thoughtSignature", "responseId", "providerPayload", "partialJson"}
    | {"encrypted_content", "encrypted_index", "openaiRemoteCompaction"}
)
_OPAQUE_BLOCKS = ("redactedThinking", "redacted_thinking")


class Reader:
    """Hands every string and key to the search, and deals with what only a record's structure shows.

    That includes removing providers' opaque data, at any depth but not from a tool call's own arguments.
    """

    def __init__(self, search: Search, keep_images: bool) -> None:
        self.images = 0
        self.marks: dict[Secret, str] = {}
        """What was put in place of a field's value, until the free placeholders are known."""
        self._search = search
        self._keep_images = keep_images
        self._strings: dict[str, None] = {}
        self._size = 0
        self._plain_keys: set[str] = set()
        self._in_arguments = False
        self._key_files: dict[str, str] = {}
        """By the id of the call that reads one."""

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
        kind = fields.get("type")
        if kind == "image" and not self._image(fields):
            return
        if not self._plain_keys.issuperset(fields):
            self._keys(fields)
        if kind == "toolCall" and not self._in_arguments:
            self._call(fields)
            return
        if kind == "thinking" and not self._in_arguments:
            fields.pop("signature", None)
        if self._key_files and (name := self._key_files.pop(as_text(fields.get("toolCallId")), None)):
            self._strings[f"{name}\n{text_of(fields)}"] = None
        self._members(fields, fields.items())

    def _call(self, call: Json) -> None:
        self._in_arguments = True
        self._members(call, call.items())
        self._in_arguments = False
        for argument in as_object(call.get("arguments")).values():
            if type(argument) is str and len(argument) < 512 and ".key" in argument:
                self._key_files |= {as_text(call.get("id")): name for name in KEY_FILES if name in argument}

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
                elif not self._in_arguments:
                    member[:] = [
                        item
                        for item in member
                        if type(item) is not dict or item.get("type") not in _OPAQUE_BLOCKS
                    ]
                self._members(member, enumerate(member))

    def _keys(self, fields: Json) -> None:
        for key in [key for key in fields if key not in self._plain_keys]:
            self._strings[key] = None
            if key in _OPAQUE_FIELDS:
                if not self._in_arguments:
                    del fields[key]
            elif key in ("value", "Value"):
                names = (fields.get(label) for label in ("name", "Name", "key", "Key"))
                self._named_field(fields, key, next(filter(None, map(as_text, names)), ""))
            elif _HEADER.search(key) or suspicion(to_bytes(key)):
                self._named_field(fields, key, key)
            else:
                self._plain_keys.add(key)

    def _named_field(self, fields: Json, key: str, name: str) -> None:
        """A value that cannot be looked for elsewhere, being a number or too common, is replaced here."""
        value = fields[key]
        if type(value) is dict:
            self._named_object(value, name)
        if type(value) is int and suspicion(to_bytes(name)) is not Suspicion.PASSWORD:
            return
        for item in value if type(value) is list else [value]:
            if type(item) in (str, int):
                if _HEADER.search(name):
                    self._strings[f"{name}: {item}"] = None
                secret = self._search.field_secret(name, str(item))
                if secret and item is value and not (type(item) is str and is_distinctive(secret.value)):
                    fields[key] = self.marks.setdefault(secret, f"REDACTED{os.urandom(12).hex()}")

    def _named_object(self, fields: Json, name: str) -> None:
        for key in fields.keys() & {"value", "Value"}:
            self._named_field(fields, key, name)
        for key, value in fields.items():
            if type(value) is str and len(value) < 512:
                self._strings[f'{name}: {{{key}: "{value}"}}'] = None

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
