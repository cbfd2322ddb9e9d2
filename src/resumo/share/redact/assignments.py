"""Values given to secret-looking names in text: `.env`, YAML, JSON, XML, code, flags, queries, prose."""

import re
from collections.abc import Iterator

from resumo.share.redact.names import Suspicion, holds_secret, suspicion
from resumo.share.redact.secret import Secret
from resumo.share.redact.shapes import has_letters_and_digits, looks_random, words_of

_AFTER_KEYWORD = re.compile(
    rb"""(?x)
    (?P<rest>[\w-]{0,64}+) (?P<closed>\\*+["'`]\]?|\*\*)?
    (?:
        (?P<sign>
            :[ ][\w&'\[\]|. ]{1,24}?[ ]=(?![=>])                  # past a type
          | [ \t]*+(?: :?\??=(?![=>~]) | => | :-(?=\w) | :(?!:) )
        ) (?:\*\*(?=[ ]))? [ \t]*+
      | (?P<pair> ,?(?:\s|\\n)[\s\d+|-]{0,40}+ \\*["']?[Vv]alue\\*["']?[ ]?[:=][ ]? | ,\\*"[Vv]alue\\*": )
      | (?P<default> [ ]\{ (?:\s+(?:type|description|sensitive)[^\n]*){0,3} \s+default[ ]+=[ ] (?=") )  # Terraform
      | (?P<tag>>)(?=[^<\n]{1,512}</)
      | (?P<loose>
            (?: \)?[ ](?:\|\||\?\?|or|[=!]==?) | \( | (?<=["']), ) [ ]?(?=\\*["'`])
          | [ ](?:(?P<prose>is|was|is[ ]now|for[ ]\S{1,40}[ ]is)|to):?[ ]
          | [ \t]++(?:(?:\||\xe2\x94\x82)[ \t]++)?
        )
    )
    (?P<below> (?:[|>]-?)?\r?\n[ \t]*+ )?
    (?:
        (?:[bfru@](?=["']))? (?P<quote>\\*+["'`]) (?:(?P=quote){2})?
        (?P<quoted> (?:(?!(?P=quote))(?:\\.|[^\\\r\n\x1e])){1,4096}+ )
      | (?P<bare> (?:[^\x00-\x20"'`\\]|\\(?![nrt"'\\])|(?<=\w)'(?=\w)){1,4096}+ )
    )"""
)
_NAME_BACKWARDS = re.compile(rb"(?:[\w-](?!(?<=[nrt])\\)){0,64}")
_NAMES = re.compile(rb"[!&*@(\[{.]*(?P<names>[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[\w$#]+)*)")
_TOKEN = re.compile(rb"[\w+/.~:|%@-]+=*")
_CODE_AFTER_NAMES = re.compile(
    rb"\?[.?]|[(\[<](?:.*[)\]>,(\[{][,;:)!?]*|[A-Za-z_.]*)$|\(.*\)\.|\([A-Za-z_]+[.,(]"
)
_NO_VALUE = re.compile(rb" |\.[a-z]{1,4}\b|^\w+=[^=]|^-")
_LOOKUP = re.compile(
    rb"(?:os|process|import|env|self|this|config|settings|args)[.\[]|[\w.]*(?:[(\[{]|\(\)[,;]?)$"
)
_DUMPED_FIELD = re.compile(rb":\w+ [A-Z]\w*:\S")
_END_OF_LINE = re.compile(rb"""[ \t]*(?:$|[\r\n#]|\\[rn]|\\*["'`])""")
# What can stand before a name that opens its line: nothing, a diff's sign, a line number or a file's name.
_OPENS_LINE = re.compile(rb"""(?:[\n"'\t:|\x92]|\\n|\n[ +-])$""")


def assigned(text: bytes, keyword: int) -> Iterator[Secret]:
    """The secret, if any, that is given to the name in which a keyword starts at this offset."""
    match = _AFTER_KEYWORD.match(text, keyword)
    if match is None:
        return
    before = _NAME_BACKWARDS.match(text[max(keyword - 65, 0) : keyword][::-1])
    start = keyword - (before.end() if before else 0)
    name = text[start : match.end("rest")]
    if (level := suspicion(name)) is None:
        return
    is_named = match["prose"] or (b"_" in name and (match["loose"] or b"").isspace())  # as in `#define`
    is_flag = name.startswith(b"--") or (name.startswith(b"-") and text[start - 1 : start] == b" ")
    is_stated = is_flag or (is_named and match["quoted"])
    is_vague = match["below"] or (match["loose"] and not is_stated)
    value = match["quoted"] or match["bare"]
    if (len(value) < 6 and level is not Suspicion.PASSWORD) or (is_vague and not _stands_out(value, level)):
        return
    value = match["quoted"] or _bare_value(match, name, text[max(start - 2, 0) : start])
    if value and holds_secret(name, value):
        yield Secret(value, level.value, text[start : match.start("quoted" if match["quoted"] else "bare")])


def _stands_out(value: bytes, level: Suspicion) -> bool:
    """Prose also puts words after `password`, so where nothing says that this is its value, its looks must."""
    if len(value) < 6 or _NO_VALUE.search(value):
        return False
    if level is Suspicion.PASSWORD:
        return has_letters_and_digits(value) or (len(value) >= 12 and looks_random(value))
    return len(value) >= 16 and looks_random(value)


def _bare_value(match: re.Match[bytes], name: bytes, lead: bytes) -> bytes:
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
    is_yaml = match["pair"] or match.string.startswith((b": ", b":\t"), match.end("rest"))
    stands_alone = (
        is_yaml or (match["sign"] != b":" and _OPENS_LINE.search(lead)) or (is_tight and lead.endswith(b"."))
    )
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
