"""Kingfisher's rules for the token formats of some 400 services. Its validation, which goes online, is not used."""

import re

from kingfisher_sdk import Scanner

from resumo.share.redact.secret import Secret
from resumo.share.redact.shapes import is_stand_in, looks_random
from resumo.share.redact.tokens import Span

# These take the text around a secret along with it. The general rules cover them and take the secret alone.
_TOO_WIDE = {
    "curl-auth-user",
    "gcp-application-default-credentials",
    "gcp-service-account",
    "generic-credential-uri",
    "mongodb-connection-string",
    "private-key",
}
# Many rules want a space or a quote after the token, and would miss one in a call, a list, a query or a tag.
_CLOSERS = bytes.maketrans(b"),]<&|*", b" " * 7)


class Catalogue:
    """Loading takes seconds the first time; after that Kingfisher reads its compiled rules from its cache."""

    def __init__(self) -> None:
        self._scanner = Scanner()

    def find(self, text: bytes, runs: list[Span]) -> list[Secret]:
        """Long runs that end a sentence are looked at once more, without the full stop."""
        text = b"\n".join([text, *(text[start:end] for start, end in runs if text[end] in b".:!?")])
        found = []
        findings = self._scanner.scan(text.translate(_CLOSERS))
        for finding in sorted(findings, key=lambda finding: finding.rule_id):  # the better names sort first
            kind = re.sub(r"^betterleaks\.|^.*/|\.\d+$", "", finding.rule_id)
            value = text[finding.location["start_offset"] : finding.location["end_offset"]]
            is_wanted = kind not in _TOO_WIDE or finding.is_base64_encoded
            # Invisible findings are the other halves of credentials: mostly hosts and user names, but not all.
            is_secret = finding.visible or re.search("secret|passphrase|token$", kind)
            if is_wanted and is_secret and (looks_random(value) or not is_stand_in(value)):
                found.append(Secret(value, kind))
        return found
