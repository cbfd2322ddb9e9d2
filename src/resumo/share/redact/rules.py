"""The general rules. One pass finds the few places where a rule could apply, and only those are looked at."""

import re
from collections.abc import Callable, Iterator

from resumo.share.redact import assignments, labelled, names, private_keys, protocols, tokens
from resumo.share.redact.needles import Needles
from resumo.share.redact.secret import Secret

Rule = Callable[[bytes, int], Iterator[Secret]]

_SIGNS: dict[Rule, tuple[bytes, ...]] = {
    assignments.assigned: names.KEYWORDS,
    assignments.in_collection: (b"secrets", b"passwords"),
    labelled.after_label: labelled.SIGNS,
    private_keys.around_marker: private_keys.MARKERS,
    protocols.in_authorization: (b"authorization", b"bearer "),
    protocols.in_command: protocols.COMMAND_STARTS,
    protocols.in_cookies: (b"cookie",),
    protocols.in_dsn: (b"@tcp(", b"@unix("),
    protocols.in_login_pair: protocols.LOGIN_CALLS,
    protocols.in_pgpass: (b":5432:",),
    protocols.in_url: (b"://",),
    protocols.piped_to_command: protocols.PIPE_ENDS,
    tokens.prefixed: tokens.PREFIXES,
}
_PLACEHOLDER = re.compile(rb"\[REDACTED-[\w.-]{1,100}\]")


class GeneralRules:
    def __init__(self) -> None:
        self.placeholders: set[bytes] = set()
        """Those that the text held already."""
        self._rules = [rule for rule, signs in _SIGNS.items() for _ in signs]
        signs = [sign for signs in _SIGNS.values() for sign in signs]
        self._signs = Needles([*signs, b"[redacted-"], any_case=True)

    def find(self, text: bytes) -> Iterator[Secret]:
        for sign, start, _ in self._signs.find(text):
            if sign < len(self._rules):
                yield from self._rules[sign](text, start)
            elif placeholder := _PLACEHOLDER.match(text, start):
                self.placeholders.add(placeholder[0])
