"""A value without quotes: where it ends, and whether it is data at all or code.

`match` is always the one that `assignments` made, from the name's keyword to the end of the value.
"""

import re

from resumo.share.redact.names import suspicion
from resumo.share.redact.shapes import has_letters_and_digits, looks_random, words_of

_NAMES = re.compile(rb"[!&*@(\[{.]*(?P<names>[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[\w$#]+)*)")
_TOKEN = re.compile(rb"[\w+/.~:|%@-]+=*")
_CODE_AFTER_NAMES = re.compile(
    rb"\?[.?]|[(\[<](?:.*[)\]>,(\[{][,;:)!?]*|[A-Za-z_.]*)$|\(.*\)\.|\([A-Za-z_]+[.,(]"
)
_LOOKUP = re.compile(
    rb"(?:os|process|import|env|self|this|config|settings|args)[.\[]|[\w.]*(?:[(\[{]|\(\)[,;]?)$"
)
# Go prints a struct as `{Password:word Port:1}`.
_DUMPED_FIELD = re.compile(rb":\w+ [A-Z]\w*:\S")
_END_OF_LINE = re.compile(rb"""[ \t]*(?:$|[\r\n#]|\\[rn]|\\*["'`])""")
# What can stand before a name that opens its line: nothing, a diff's sign, a line number or a file's name.
_OPENS_LINE = re.compile(rb"""(?:[\n"'\t:|\x92]|\\n|\n[ +-])$""")


def unquoted_value(match: re.Match[bytes], name: bytes, lead: bytes) -> bytes:
    """Where a value without quotes ends depends on the language around it. Empty if it is code."""
    value: bytes = match["bare"]
    is_tight = match["sign"] == b"=" and match.start("bare") == match.end("sign")
    if match["tag"]:
        return match.string[match.end("tag") : match.string.index(b"</", match.end("tag"))].strip()
    if match["sign"] == b":-":  # a shell's default
        return value.partition(b"}")[0]
    if match["loose"]:  # prose, a flag or a table
        value = value.rstrip(b".,;:)")
        return b"" if value.startswith(b"-") or _is_expression(value) else value
    if is_tight and (lead.endswith((b"?", b"&")) or re.match(rb"[\w%.~+-]*&\w+=", value)):  # a query
        return re.split(rb"[&#)>\]]", value)[0]
    if is_tight and name[:1].isupper() and re.match(rb"[^;,]*;(?:[A-Z]\w*(?:=|$)|$)", value):
        return value.partition(b";")[0]  # a connection string
    is_crowded = lead.endswith((b",", b"{", b"(", b";")) and re.search(rb"[,;]\w+[=:( ]|[{}]", value)
    if is_crowded or re.match(rb"[\w.*]+,[A-Z_]+=", value):
        return _literal_in_code(re.split(rb"[,;}]", value)[0], name)  # several to a line
    if is_tight and (name.isupper() or name.startswith(b"-")) and not lead.endswith(b","):  # a shell
        return b"" if _LOOKUP.match(value) else _without_closers(value)
    if _without_closers(value.rstrip(b":")) == value and _is_setting(match, lead, is_tight):
        could_be_variable = match["sign"] != b":" or not value.islower() or value == name
        return b"" if _is_expression(value) or (could_be_variable and _is_variable(value, name)) else value
    return _literal_in_code(value, name)


def _is_setting(match: re.Match[bytes], lead: bytes, is_tight: bool) -> bool:
    """As in YAML, an INI file, properties, or `host=db password=word`. There a bare word is data."""
    if (is_tight and lead.endswith((b" ", b"="))) or _DUMPED_FIELD.match(match.string, match.end("rest")):
        return True
    is_one_word = match.start("bare") == match.end("sign") and lead.endswith((b'"', b"'"))  # "passwd:shell"
    if match["sign"] == b":" and is_one_word:
        return False
    is_yaml = match["pair"] or (match["sign"] == b":" and not match["closed"])
    stands_alone = is_yaml or _OPENS_LINE.search(lead) or (is_tight and lead.endswith(b"."))
    return bool(stands_alone and _END_OF_LINE.match(match.string, match.end()))


def _literal_in_code(value: bytes, name: bytes) -> bytes:
    """Here a bare word is a variable, so only what could hardly be one counts."""
    value = _without_closers(value.rstrip(b":"))
    if _is_expression(value) or _is_variable(value, name):
        return b""
    if not _TOKEN.fullmatch(value):
        return value if has_letters_and_digits(value) and not re.search(rb"[,;=(){}\[\]]", value) else b""
    return value if re.search(rb"\d", value) or (len(value) >= 12 and looks_random(value)) else b""


def _is_expression(value: bytes) -> bool:
    """`get_token()`, `args.password`, `keys[0]`, `(await`, `!ready`."""
    found = _NAMES.match(value)
    if found is None:
        return re.match(rb"[(\[{]|[/!]\W", value) is not None
    names, rest = found["names"], value[found.end() :]
    parts = re.split(rb"\W+", names)
    if any(len(part) >= 12 and looks_random(part) and not suspicion(part) for part in parts):
        return False
    if _CODE_AFTER_NAMES.match(rest):
        return True
    has_operator = value[:1] in b"(!&*[{" and not has_letters_and_digits(value)
    is_path = len(parts) > 1 and not re.search(rb"\.\d|\d\d$", names)
    return (has_operator or is_path) and not re.match(rb"[^,;:)\]}!?|&]", rest)


def _is_variable(value: bytes, name: bytes) -> bool:
    """`password = db_password`, `token = token2`, `secret: SecretStr`, `key: Uint8Array`."""
    if not re.fullmatch(rb"[A-Za-z_]\w*!?", value) or re.search(rb"\d{3}$", value):
        return False
    words = [word for word in words_of(value) if word.isalpha()]
    is_type = words[-1:] in ([b"str"], [b"string"], [b"type"], [b"field"], [b"bytes"], [b"array"])
    names_a_secret = any(suspicion(word) for word in words) and not re.search(rb"\d\d", value)
    return is_type or (names_a_secret and (len(words) > 1 or words == words_of(name)))


def _without_closers(value: bytes) -> bytes:
    """Drop the punctuation of the code or sentence around a value."""
    unopened = bytes(closer for opener, closer in (b"()", b"[]", b"{}") if opener not in value)
    return value.rstrip(b",;." + unopened)
