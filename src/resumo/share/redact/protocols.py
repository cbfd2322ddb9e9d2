"""Secrets that are known by their place in a URL, an HTTP header or a command."""

import re
from binascii import Error, a2b_base64
from collections.abc import Iterator

from resumo.share.redact.secret import Secret
from resumo.share.redact.shapes import has_letters_and_digits, is_stand_in, looks_random

_URL_LOGIN = re.compile(
    rb"""(?x)://(?!user(?:name)?:pass(?:word)?@)(?:
        [^\s:/?\#"'`<>\\]{0,128}+ : (?!\d{1,5}[/?\#,)]) (?P<password>[^\s"`\\]{1,256}?) @ (?![^\s/"'`,\\]*@)
      | (?P<token>[\w.~%-]{16,256}+) :?@
    )[\w\[$<{/]"""
)
_URL_SECRET = re.compile(
    rb"""(?x)://(?:
        hooks\.slack\.com/\w+/ | (?:\w+\.)?discord(?:app)?\.com/api/webhooks/ | api\.telegram\.org/bot
      | hooks\.zapier\.com/hooks/catch/
      | [^\s"'`]{1,2048}?[?&;](?i:sig|(?:x-amz-|x-goog-)?signature|code)=
    )(?P<value>[\w%:/+=.~-]{16,1024})"""
)
_AUTHORIZATION = re.compile(
    rb"""(?ix)
    (?: authorization \\*["'`]?\]? [ \t]*(?:[:=,]|=>)[ \t]* (?:\[|[bf](?=["']))? \\*["'`]? | (?=bearer[ ]) )
    (?P<scheme>(?:bearer|basic|token|bot|api-?key|key|ssws|splunk|negotiate|ntlm|oauth|[\w-]+(?=[ ]\w{16}))[ ]+)?
    (?P<value>[\w~+/=.:|%-]{6,8192}+)(?![(\[])"""
)
_PGPASS = re.compile(rb"(?m):5432:[\w*-]+:[\w*.@-]+:(?P<value>[^\s\x1e]{1,256})$")
_DSN_LOGIN = re.compile(rb"""\b(?!user(?:name)?:pass(?:word)?$)\w+:(?!//)(?P<value>[^\s"'`]+)$""")
LOGIN_CALLS = (b"auth=(", b"basicauth(", b".login(", b"getconnection(")
_LOGIN_PAIR = re.compile(
    rb"""[^(]++\( (?:[^,()\n]{1,200}+,[ ]?){1,2} \\*["'] (?P<value>[^\s"'\\]{4,256}+) \\*["']\)""", re.VERBOSE
)
_COOKIES = re.compile(rb"""(?i)cookie\\*["']?(?:[ ]?[:=,][ ]*\[?|[ ])\\*["']?([^\r\n'\x1e]{1,8192})""")
_COOKIE = re.compile(rb"""(?:^|;)[ ]*[\w.-]+=\\*"?([^\s;"\\]{8,})""")

_WORDS = rb"(?:[^\n|;&\x1e]|\\\n){0,400}?"
_ARGUMENT = rb"""(?:\\*(?P<quote>["']))?%b(?P<value>(?(quote)[^\n"']|[^\s"'`;|&]){1,256}?)(?=\\*%b)"""
_ARGUMENT_END = rb"""(?(quote)["']|(?:[\s"'`;|&]|\\n|$))"""
_FLAGS = {
    b"curl ": (rb"(?<=\s)(?:-u[ ]?|--(?:proxy-)?user[ =])", rb"[^\s:\"']*:"),
    b"mysql": (rb"[ ]-p", b""),
    b"mariadb": (rb"[ ]-p", b""),
    b"sshpass ": (rb"-p[ ]?", b""),
    b"mongo": (rb"[ ]-p[ ](?![\d:]+\s)", b""),
    b" login ": (rb"(?<=[ ])-p[ ]", b""),
    b"ldapsearch ": (rb"-w[ ]", b""),
    b"-securestring ": (rb"(?=\\*['\"])", b""),
    b"redis-cli ": (rb"-a[ ]", b""),
    b"sqlcmd ": (rb"-P[ ]?", b""),
    b"htpasswd ": (rb"-\w*b\w*[ ](?:\S+[ ]){2}", b""),
    b"identified ": (rb"(?:(?<=IDENTIFIED )|(?<=' identified )|(?<=password ))(?i:by)[ ](?=\\*['\"])", b""),
}
_COMMANDS = {
    start: re.compile(_WORDS + flag + _ARGUMENT % (user, _ARGUMENT_END))
    for start, (flag, user) in _FLAGS.items()
}
COMMAND_STARTS = tuple(_COMMANDS)
PIPE_ENDS = (b"--password-stdin", b"sudo -s", b"chpasswd", b"--with-token")
_PIPED = re.compile(rb"""(?:echo|printf)[ ](?:-n[ ])?["']?(?:\w+:)?(?P<value>[^\s"'|]+)["']?[ ]?\|[^|\n]*$""")


def in_url(text: bytes, start: int) -> Iterator[Secret]:
    if login := _URL_LOGIN.match(text, start):
        if login["password"]:
            yield from _unless_stand_in(login, "password", "url-password")
        elif looks_random(login["token"]):
            yield Secret(login["token"], "url-password")
    if (match := _URL_SECRET.match(text, start)) and looks_random(match["value"]):
        yield Secret(match["value"], "url-token")


def in_dsn(text: bytes, start: int) -> Iterator[Secret]:
    """Go's form for MySQL: `user:password@tcp(host)/database`."""
    if match := _DSN_LOGIN.search(text, max(start - 200, 0), start):
        yield from _unless_stand_in(match, "value", "url-password")


def in_pgpass(text: bytes, start: int) -> Iterator[Secret]:
    if match := _PGPASS.match(text, start):
        yield from _unless_stand_in(match, "value", "password")


def in_login_pair(text: bytes, start: int) -> Iterator[Secret]:
    if match := _LOGIN_PAIR.match(text, start):
        yield from _unless_stand_in(match, "value", "password")


def in_authorization(text: bytes, start: int) -> Iterator[Secret]:
    match = _AUTHORIZATION.match(text, start)
    if match is None or is_stand_in(value := match["value"].rstrip(b".:")):
        return
    is_header = match.start("scheme") > start
    if not (match["scheme"] or looks_random(value) or re.search(rb"\d{3}", value)):
        return
    is_word = value.isalpha() and len(value) < 16 and not looks_random(value)
    if (is_header and not is_word) or (
        len(value) >= 8 and (has_letters_and_digits(value) or looks_random(value))
    ):
        yield Secret(value, "authorization")
        if (match["scheme"] or b"").lower().startswith(b"basic"):
            yield from _basic_password(value)


def _basic_password(encoded: bytes) -> Iterator[Secret]:
    try:
        user, _, password = a2b_base64(encoded).partition(b":")
    except Error:
        return
    if password and password.isascii():
        yield Secret(password, "password", user + b":")


def in_cookies(text: bytes, start: int) -> Iterator[Secret]:
    if header := _COOKIES.match(text, start):
        for value in _COOKIE.findall(header[1]):
            if (has_letters_and_digits(value) or looks_random(value)) and not is_stand_in(value):
                yield Secret(value, "cookie")


def in_command(text: bytes, start: int) -> Iterator[Secret]:
    """The password that a well-known program takes as a short flag."""
    opening = text[start : start + 16].lower()
    for program, pattern in _COMMANDS.items():
        if opening.startswith(program) and (match := pattern.match(text, start + len(program))):
            yield from _unless_stand_in(match, "value", "password")


def piped_to_command(text: bytes, start: int) -> Iterator[Secret]:
    if match := _PIPED.search(text, max(start - 400, 0), start):
        yield from _unless_stand_in(match, "value", "password")


def _unless_stand_in(match: re.Match[bytes], group: str, kind: str) -> Iterator[Secret]:
    if not is_stand_in(match[group]):
        yield Secret(match[group], kind, match.string[match.start() : match.start(group)])
