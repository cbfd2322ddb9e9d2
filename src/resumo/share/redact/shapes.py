"""What a value looks like: chance, words, or a stand-in for a secret."""

import re

_PIECE = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_PRONOUNCEABLE = re.compile(
    rb"(?i)(?=.{3})[^aeiouy]{0,3}(?>(?:[aeiouy]{1,3}(?>(?:[cpst]h|[^aeiouy]){0,4}))+)"
)
_REFERENCE = re.compile(
    rb"""(?x)
      ^\$[({] | ^\{\{ | [$\#]\{[A-Za-z_][\w.]*[}:\[(] | \$\([a-z]+[ ] | \{\{[ ] | ^<%
    | REDACTED | \*\*\* | \xe2\x80\xa2\xe2\x80\xa2
    | \{[A-Za-z_][\w.\[\]'"()!]*\} | ^\{\d*\}$ | ^<[^<>]*>?$ | ^\[[A-Za-z _-]*\]$
    | ^\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[A-Za-z_]+|\d)$ | ^%\w+%$ | ^(?:%(?:\(\w+\))?[a-z]\W?)+$
    | ^(?:~|\.\.?)/ | ^/[a-z_.-]+(?:/[\w.@-]+)*/?$ | ^/(?:Users|Library|Volumes)/ | ^[A-Z]:\\
    | ^[a-z][a-z0-9+]*:// | ^arn:aws | ^urn: | ^/\^ | ^--\w | ^(?:[^A-Za-z0-9\x80-\xff]|\xe2\x80.)*$
    """
)
_NOT_VALUES = """
    true false null none nil undefined yes no on off string str int integer number bool boolean bytes text any
    object unknown void optional required hidden masked redacted empty unset set not missing invalid incorrect
    placeholder include omit same origin await new async function lambda self this n na tbd todo ok enabled disabled
    is to and or for with if when must instead flag flags option options argument requires prompt
"""
_STAND_INS = """
    your my our the a an some here goes insert enter paste put replace with me actual real own example sample
    github pat dummy fake mock test value api key token access auth secret client password id x sk ant ghp
    bearer refresh oauth new old current confirm private personal
"""
_DEFAULTS = """
    password passwd secret changeme default example postgres postgresql mariadb mongodb rabbitmq elastic docker
    administrator testing development production localhost username database passphrase credentials
    wordpress nextcloud keycloak grafana airflow minioadmin
"""
_LABELS = """
    passwort kennwort contraseña wachtwoord lösenord salasana adgangskode passord hasło jelszó Пароль пароль
    パスワード 密码 密碼 비밀번호
"""
"""What a translated form calls the field."""
_NEVER_SECRET = frozenset(_NOT_VALUES.encode().split())
_STAND_IN_WORDS = _NEVER_SECRET | frozenset(_STAND_INS.encode().split())
_EVERYDAY = frozenset((_DEFAULTS + _LABELS).encode().split())


def words_of(value: bytes) -> list[bytes]:
    """`maxTokens2` and `MAX_TOKENS_2` both give `max`, `tokens`, `2`."""
    return [piece.lower() for piece in _PIECE.findall(value)]


def looks_random(value: bytes) -> bool:
    """Whether it is mostly not made of words. Identifiers, paths and prose are; keys and hashes are not."""
    pieces = _PIECE.findall(value[:256])
    in_words = sum(len(piece) for piece in pieces if piece.isalpha() and _PRONOUNCEABLE.fullmatch(piece))
    size = sum(map(len, pieces))
    return len(set(value)) > 4 and (in_words < 0.55 * size or size < 2.4 * len(pieces))


def has_letters_and_digits(value: bytes) -> bool:
    return bool(re.search(rb"[0-9]", value) and re.search(rb"[A-Za-z]", value))


def is_stand_in(value: bytes) -> bool:
    """`$TOKEN`, `<your key>`, `xxxx`, `your-api-key`, a path, a type's name: where a secret would be, but none."""
    if _REFERENCE.search(value) or value.lower() in _NEVER_SECRET:
        return True
    words = words_of(value)
    if not words or (len(words) == 1 and words[0].strip(b"x")):
        return False
    if words[0] == b"your" or words[-1] in (b"here", b"placeholder"):
        return not looks_random(value)
    return all(word in _STAND_IN_WORDS or not word.strip(b"x") for word in words)


def is_distinctive(value: bytes) -> bool:
    """Whether a copy of it, wherever it stands, can be taken for the secret itself."""
    return len(value) >= 6 and value.lower() not in _EVERYDAY
