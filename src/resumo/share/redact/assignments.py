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
      | (?P<tag>>)(?=[^<\n]{1,512}</)
      | (?P<loose>
            (?: \)?[ ](?:\|\||\?\?|or|[=!]==?) | [,(] ) [ ]?(?=\\*["'`])
          | [ ](?:is|was|to|is[ ]now|for[ ]\S{1,40}[ ]is):?[ ] | [ \t]++(?:(?:\||\xe2\x94\x82)[ \t]++)?
        )
    )
    (?P<below> (?:[|>]-?)?\r?\n[ \t]*+ )?
    (?:
        (?:[bfru@](?=["']))? (?P<quote>\\*+["'`]) (?P=quote){0,2}?
        (?P<quoted> (?:(?!(?P=quote))(?:\\.|[^\\\r\n\x1e])){1,4096}+ )
      | (?P<bare> (?:[^\x00-\x20"'`\\]|\\(?![nrt"'\\])|(?<=\w)'(?=\w)){1,4096}+ )
    )"""
)
_NAME_BACKWARDS = re.compile(rb"(?:[\w-](?!(?<=[nrt])\\)){0,64}")
_EXPRESSION = re.compile(
    rb"[!&*@(\[{]*(?P<names>[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[\w$#]+)*)(?P<after>[(\[<].*|[!?]?[,;:)\]}]*)"
)
_END_OF_LINE = re.compile(rb"""[ \t]*(?:$|[\r\n#]|\\[rn]|\\*["'`])""")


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
    group = "quoted" if match["quoted"] else "bare"
    lead = text[max(start - 2, 0) : start]
    value = match["quoted"] or _bare_value(match, name, lead)
    is_flag = name.startswith(b"--")
    if (match["below"] or (match["loose"] and not is_flag)) and not _stands_out(value, level):
        return
    if holds_secret(name, value):
        yield Secret(value, level.value, text[start : match.start(group)])


def _stands_out(value: bytes, level: Suspicion) -> bool:
    """Prose also puts words after `password`, so where nothing says that this is its value, its looks must."""
    if b" " in value or len(value) < 6 or re.search(rb"\.[a-z]{1,4}\b|^\w+=[^=]|^-", value):
        return False
    if level is Suspicion.PASSWORD:
        return has_letters_and_digits(value) or (len(value) >= 12 and looks_random(value))
    return len(value) >= 16 and looks_random(value)


def _bare_value(match: re.Match[bytes], name: bytes, lead: bytes) -> bytes:
    """Where a value without quotes ends. Empty if it is code."""
    value: bytes = match["bare"]
    if match["tag"]:
        return value.partition(b"</")[0]
    if match["loose"]:
        value = value.rstrip(b".,;:)")
        return value if name.startswith(b"--") and not value.startswith(b"-") else _unless_code(match, value)
    if match["sign"] == b"=" and match.start("bare") == match.end("sign"):
        if lead.endswith((b"?", b"&")) or re.search(rb"&\w+=", value):  # a query
            return re.split(rb"[&#)>\]]", value)[0]
        if lead.endswith(b";") or re.search(rb";[\w ]+=", value):  # a connection string
            return value.partition(b";")[0]
        if name.isupper() or name.startswith(b"-"):  # a shell
            return _unless_code(match, value.removesuffix(b";"), words_are_data=True)
    if match["sign"] == b":-":
        return value.partition(b"}")[0]
    in_code = match["closed"] or lead.endswith(b".") or (lead.isspace() and b"\n" not in lead)
    is_setting = bool(match["pair"] or (match["sign"] == b":" and not match["closed"]) or not in_code)
    is_property = match["sign"] == b"=" and match.start("bare") == match.end("sign") and lead.endswith(b".")
    ends_line = _END_OF_LINE.match(match.string, match.end()) is not None
    return _unless_code(match, value, words_are_data=(is_setting or is_property) and ends_line)


def _unless_code(match: re.Match[bytes], value: bytes, *, words_are_data: bool = False) -> bytes:
    """`get_token()`, `args.password` and `userInput,` are code. A lone word is data in a file of settings."""
    trimmed = _without_closers(value)
    expression = _EXPRESSION.fullmatch(value)
    if expression is None:
        return b"" if re.match(rb"[(\[{]|[/!<]\W|\W*$", value) and len(value) < 6 else trimmed
    names, after = expression["names"], expression["after"]
    is_call = after.startswith((b"(", b"[", b"<"))
    if len(names) >= 8 and looks_random(names):
        return trimmed
    if is_call:
        closed = re.search(rb"[(\[<)\]>,][,;:)!?]*$|\)\.", value) or not _END_OF_LINE.match(
            match.string, match.end()
        )
        return b"" if closed or not has_letters_and_digits(value) else trimmed
    if b"." in names or b"::" in names or b"->" in names:
        return trimmed if re.search(rb"\d\d|\.\d", names) else b""
    words = words_of(names)
    is_variable = bool(suspicion(names)) and (len(words) > 1 or match["sign"] != b":" or after != b"")
    if has_letters_and_digits(names):
        is_numbered = re.fullmatch(rb"[A-Za-z_]+(?:\d|8|16|32|64|256)|[a-z]+(?:32|64)\w+|Uint8Array", names)
        return b"" if is_numbered and after else trimmed
    if words_are_data and match["sign"] == b"=" and match["rest"].isupper():
        return trimmed
    is_type = names[:1].isupper() and words[-1] in (b"str", b"string", b"type", b"field", b"bytes")
    return trimmed if words_are_data and not (after.strip(b"!?") or is_variable or is_type) else b""


def _without_closers(value: bytes) -> bytes:
    """Drop the punctuation of the code or sentence around a value."""
    value = value.rstrip(b",;.")
    for opener, closer in (b"()", b"[]", b"{}"):
        if opener not in value:
            value = value.rstrip(bytes([closer]))
    return value
