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
    b"psk",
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


_PASSWORD = re.compile(
    rb"""(?x)(?:
        pass_?(?:word|wd|phrase|code) | secret | (?:^|_)(?:pwd|psk) | _pw
      | (?:db|pg|sql|redis|smtp|mail|ftp|ssh|admin|root|user|key|store|require)_?pass
    )$"""
)
_CREDENTIAL = re.compile(
    rb"""(?x)(?:
        (?:api|secret|access|private|signing|encryption|master|license|account|subscription|auth|app)_?key
      | (?:api|access|auth|refresh|bearer|bot|session|security|private|secret|admin|service|deploy)_?token
      | (?:^|_)pass
    )$"""
)
_POSSIBLE = re.compile(
    rb"(?:token|key|secret|password|credential)s?(?:_|$)|(?:^|_)(?:auth|salt|pw)$|_pat$|sess(?:ion)?id$"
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
_PATTERN = re.compile(rb"\[\S*\w-\w|\\[sdw]|\(\?")
_CACHE_KEY = re.compile(rb"(?i)(?:^|-)(?:linux|ubuntu|macos|darwin|windows)-[\w.-]{0,80}?[0-9a-f]{32,64}$")
_UNLIKE_A_NAME = re.compile(rb"(?=.*[A-Za-z])(?=.*\d{3})\S{10,}|[a-z0-9]{16,}")
_LONG = re.compile(rb"(?![a-z]+[A-Z][A-Za-z]+$)[\w-]{16,}")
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
    if _CREDENTIAL.search(words) or (name.isupper() and words.endswith((b"token", b"credentials"))):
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
        return not (_is_prose(value) or re.fullmatch(rb"\d\d?|0x\w\w", value))
    if re.search(rb"\s", value) or len(value) < (6 if has_letters_and_digits(value) else 8):
        return False
    if level is Suspicion.CREDENTIAL:
        return True
    if _PATTERN.search(value) or (name.lower() == b"key" and _CACHE_KEY.search(value)):
        return False
    is_likely = name.lower().endswith(b"token") or (name.isupper() and name.endswith(b"_KEY"))
    if is_likely and (
        _UNLIKE_A_NAME.fullmatch(value) or (name.lower() == b"token" and _LONG.fullmatch(value))
    ):
        return True
    shortest = 12 if has_letters_and_digits(value) else 20
    return len(value) >= shortest and looks_random(value) and not _is_slug(value)


def _is_slug(value: bytes) -> bool:
    """Such as `falcon-h1-90m`: short parts, one of them a word."""
    parts = re.split(rb"[_.:/-]", value)
    has_word = any(part.isalpha() and len(part) > 3 and not looks_random(part) for part in parts)
    return has_word and all(len(part) < 10 or not looks_random(part) for part in parts)


def _is_prose(value: bytes) -> bool:
    """A form's label or an error's text, as opposed to a passphrase."""
    if re.search(rb"[\r\n]", value.strip()):
        return True
    if b" " not in value.strip():
        return value.rstrip(b": ") in (b"Password", b"PASSWORD")
    return bool(re.search(rb"(?i)pass(?:word|phrase)\b|\bmust\b|^[\s,)]|[:.,(]\s*$", value))
