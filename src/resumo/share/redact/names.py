"""Whether a value is a secret, judged by the name that it was given."""

import re
from enum import Enum
from functools import lru_cache

from resumo.share.redact.shapes import has_letters_and_digits, is_stand_in, looks_random, words_of

KEYWORDS = (
    b"token",
    b"key",
    b"secret",
    b"pass",
    b"pw",
    b"auth",
    b"credential",
    b"salt",
    b"_pat",
    b"sessid",
    b"sessionid",
)
"""Every name that `suspicion` suspects holds one of these, in any case."""


class Suspicion(Enum):
    PASSWORD = "password"
    """People choose these, so anything counts."""
    CREDENTIAL = "credential"
    """Any single word that is long enough counts."""
    POSSIBLE = "secret"
    """Code uses the name for other things too, so only a random value counts."""


_PASSWORD = re.compile(rb"(?:pass_?(?:word|wd|phrase|code)|secret|(?:^|_)pwd|_pw)$")
_CREDENTIAL = re.compile(
    rb"""(?x)(?:
        (?:api|secret|access|private|signing|encryption|master|license|account|subscription|auth|app)_?key
      | (?:api|access|auth|refresh|bearer|bot|session|security|private|secret|admin|service|deploy)_?token
      | credentials? | (?:^|_)pass
    )$"""
)
_POSSIBLE = re.compile(
    rb"(?:token|key|secret|password)s?(?:_|$)|(?:^|_)(?:auth|salt|pw)$|_pat$|sess(?:ion)?id$"
)
_VARIANT = re.compile(
    rb"(?:_(?:\d+|value|prod|production|dev|staging|live|test|b|base|hex|raw|plain|old|new|str|string|data))+$"
)
_ABOUT_A_SECRET = re.compile(
    rb"""(?x)
      _(?:id|ids|name|names|file|path|dir|url|uri|endpoint|type|hash|digest|fingerprint|count|length|size|limit
         |env|var|field|header|prefix|pattern|regex|label|arn|ref|at|time|code|sock|format|version)$
    | (?:^|_)(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|row|object|host|gpg)_?key
    | (?:page|next|continuation|cancellation|sync)_token$
    """
)
_ENVIRONMENT_NAME = re.compile(rb"[A-Z]+(?:_[A-Z0-9]+)+")


@lru_cache(4096)
def suspicion(name: bytes) -> Suspicion | None:
    if not any(keyword in name.lower() for keyword in KEYWORDS):
        return None
    words = _VARIANT.sub(b"", b"_".join(words_of(name)))
    if _PASSWORD.search(words) or (name.isupper() and words.endswith(b"_pass")):
        return Suspicion.PASSWORD
    if _ABOUT_A_SECRET.search(words):
        return None
    if _CREDENTIAL.search(words) or (name.isupper() and words.endswith(b"token")):
        return Suspicion.CREDENTIAL
    return Suspicion.POSSIBLE if _POSSIBLE.search(words) else None


def holds_secret(name: bytes, value: bytes) -> bool:
    """For a value that is known to be data, and not code."""
    level = suspicion(name)
    if level is None or is_stand_in(value):
        return False
    if _ENVIRONMENT_NAME.fullmatch(value) and suspicion(value):  # where the secret is kept
        return False
    if level is Suspicion.PASSWORD:
        return not _is_prose(value)
    if re.search(rb"\s", value) or len(value) < 8:
        return False
    if level is Suspicion.CREDENTIAL:
        return True
    if name.isupper() and has_letters_and_digits(value) and len(value) >= 12:
        return True
    return looks_random(value) and len(value) >= (12 if has_letters_and_digits(value) else 20)


def _is_prose(value: bytes) -> bool:
    """A form's label or an error's text, as opposed to a passphrase."""
    if re.search(rb"[\r\n]", value.strip()):
        return True
    if b" " not in value.strip():
        return value.rstrip(b": ") == b"Password"
    return bool(re.search(rb"(?i)pass(?:word|phrase)\b|^\s|[:.,(]\s*$|^(?-i:[A-Z][a-z]* [^0-9]*)$", value))
