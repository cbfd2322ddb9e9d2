"""Collects the secrets in a stream of strings."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from resumo.settings import Redact
from resumo.share.redact import preload
from resumo.share.redact.names import holds_secret, suspicion
from resumo.share.redact.rules import GeneralRules
from resumo.share.redact.secret import BETWEEN_STRINGS, Secret, to_bytes, to_text, unstyled, whole_characters
from resumo.share.redact.shapes import is_distinctive, is_stand_in
from resumo.share.redact.tokens import long_runs, random_strings

_BATCHES_AHEAD = 32


class Search:
    """The catalogue scans in a thread, without the GIL, while this one applies the general rules."""

    def __init__(self, settings: Redact, worker: ThreadPoolExecutor) -> None:
        self._worker = worker
        self._catalogue = preload.catalogue()
        self._scans: deque[Future[list[Secret]]] = deque()
        self._rules = GeneralRules()
        self.placeholders = self._rules.placeholders
        self._patterns = [re.compile(pattern) for pattern in settings.patterns]
        self._allowed = [to_bytes(value) for value in settings.allow]
        self._named: dict[Secret, None] = {}
        self._general: dict[Secret, None] = {}

    def look_at(self, strings: Iterable[str]) -> None:
        encoded = list(map(to_bytes, strings))
        for plain in (to_text(unstyled(string)) for string in encoded) if self._patterns else ():
            matches = (match[0] for pattern in self._patterns for match in pattern.finditer(plain))
            self._named |= {Secret(to_bytes(match), "custom"): None for match in matches if match}
        text = unstyled(BETWEEN_STRINGS.join([b"", *encoded, b""]))
        runs = long_runs(text)
        self._scans.append(self._worker.submit(lambda: self._catalogue.result().find(text, runs)))
        self._general |= dict.fromkeys([*self._rules.find(text), *random_strings(text, runs)])
        self._collect(leave=_BATCHES_AHEAD)

    def look_at_environment(self) -> None:
        for name, value in os.environb.items():
            is_long_word = len(value) >= 8 and name.endswith((b"_KEY", b"_TOKEN")) and not is_stand_in(value)
            if suspicion(name) and is_distinctive(value) and (is_long_word or holds_secret(name, value)):
                self._general[Secret(value.decode("utf-8", "replace").encode(), "environment")] = None
        self.look_at(value for value in os.environ.values() if "://" in value)

    def field_secret(self, name: str, value: str) -> Secret | None:
        """Take note of a field, such as a tool's argument, whose name gives its value away."""
        label, data = to_bytes(name), to_bytes(value)
        level = suspicion(label)
        if level is None or not holds_secret(label, data) or self._is_allowed(data):
            return None
        secret = Secret(data, level.value, label + b"=")
        self._general[secret] = None
        return secret

    def secrets(self) -> list[Secret]:
        """All that were found, those whose kind says most first."""
        self._collect(leave=0)
        return [
            Secret(part, secret.kind, secret.lead)
            for secret in (*self._named, *self._general)
            for part in map(whole_characters, secret.value.split(BETWEEN_STRINGS))
            if part and not self._is_allowed(part)
        ]

    def _collect(self, leave: int) -> None:
        while len(self._scans) > leave:
            self._named |= dict.fromkeys(self._scans.popleft().result())

    def _is_allowed(self, value: bytes) -> bool:
        """Rules disagree on where a long value ends, so most of an allowed value is allowed too."""
        return any(value in allowed and 2 * len(value) > len(allowed) for allowed in self._allowed)


@contextmanager
def searching(settings: Redact) -> Iterator[Search]:
    worker = ThreadPoolExecutor(1)
    try:
        yield Search(settings, worker)
    finally:
        worker.shutdown(wait=False, cancel_futures=True)
