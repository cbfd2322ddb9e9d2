"""Values given to secret-looking names in text: `.env`, YAML, JSON, XML, code, flags, queries, prose."""

import re
from collections.abc import Iterator

from resumo.share.redact.names import Suspicion, holds_secret, suspicion
from resumo.share.redact.secret import Secret
from resumo.share.redact.shapes import has_letters_and_digits, is_stand_in, looks_random
from resumo.share.redact.unquoted import unquoted_value

_AFTER_KEYWORD = re.compile(
    rb"""(?x)
    (?P<rest>[\w-]{0,64}+) (?P<closed>\\*+["'`]\]?|\*\*)?
    (?:
        [ ]?[:=][ ]?\{ [^{}\x1e]{0,160}?                                # name: { value: "value"
            (?:\b|(?<=\\n))[Vv]alue\\*["']?[ ]?[:=][ ]? (?=\\*["'])
      | (?P<sign>
            :[ ][\w&'\[\]|. ]{1,24}?[ ]=(?![=>])                        # name: type = value
          | [ \t]*+(?: :?\??=(?![=>~]) | => | :-(?=\w) | :(?!:) )       # name = value, name: value
        ) (?:\*\*(?=[ ]))? [ \t]*+
      | (?P<pair>                                                       # name: NAME, value: value
            (?:,(?>(?:\s|\\n){0,40}) \\*"[Tt]ype\\*":[ ]?\\*"\w+\\*")?
            (?: ,?(?:\s|\\n)[\s\d+|-]{0,40}+ \\*["']?[Vv]alue\\*["']?[ ]?[:=][ ]? | ,\\*"[Vv]alue\\*": )
        )
      | [ ]\{ (?:\s+(?:type|description|sensitive)[^\n]*){0,3}          # variable "name" { default = "value"
            \s+default[ ]+=[ ] (?=")
      | (?P<tag>>)(?=[^<\n]{1,512}</)                                   # <name>value</name>
      | (?P<loose>
            \)?[ ](?:\|\||\?\?|or|[=!]==?)[ ]?(?=\\*["'`])              # name || "value"
          | (?: \( | (?<=["']),[ ]? ) (?=\\*["'`])                      # name("value"), ("name", "value")
          | [ ](?:(?P<prose>is|was|is[ ]now|for[ ]\S{1,40}[ ]is)|to):?[ ]
          | [ \t]++(?:(?:\||\xe2\x94\x82)[ \t]++)?                      # a flag, or a table
        )
    )
    (?P<below> (?:[|>]-?)?\r?\n[ \t]*+ )?
    (?:
        (?:[bfru@](?=["']))? (?P<quote>\\*+["'`]) (?:(?P=quote){2})?
        (?P<quoted> (?>(?:(?!(?P=quote))(?:\\.|[^\\\r\n\x1e])){1,4096}) )
      | (?P<bare> (?>(?:[^\x00-\x20"'`\\]|\\(?![nrt"'\\])|(?<=\w)'(?=\w)){1,4096}) )
    )"""
)
_COLLECTION = re.compile(rb"""[A-Za-z]{7,9}\\*["']?[ ]?[:=][ ]?\{([^{}\x1e]{1,4096}+)""")
_MEMBER = re.compile(rb"""\b(\w++)\\*+["']?[ ]?[:=][ ]?\\*+["']([^\s"'\\]++)\\*+["']""")
_NAME_BACKWARDS = re.compile(rb"(?:[\w-](?!(?<=[nrt])\\)){0,64}")
_NO_VALUE = re.compile(rb" |\.[a-z]{1,4}\b|^\w+=[^=]|^-")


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
    value = match["quoted"] or unquoted_value(match, name, text[max(start - 2, 0) : start])
    if value and holds_secret(name, value):
        yield Secret(value, level.value, text[start : match.start("quoted" if match["quoted"] else "bare")])


def in_collection(text: bytes, start: int) -> Iterator[Secret]:
    """`secrets: {db: "..."}`. Such an object may as well hold settings or labels, so a value must stand out."""
    if collection := _COLLECTION.match(text, start):
        for name, value in _MEMBER.findall(collection[1]):
            is_suspect = suspicion(b"secret_" + name) and not is_stand_in(value)
            if is_suspect and _stands_out(value, Suspicion.PASSWORD):
                yield Secret(value, "secret")


def _stands_out(value: bytes, level: Suspicion) -> bool:
    """Prose also puts words after `password`, so where nothing says that this is its value, its looks must."""
    if len(value) < 6 or _NO_VALUE.search(value):
        return False
    if level is Suspicion.PASSWORD:
        return has_letters_and_digits(value) or (len(value) >= 12 and looks_random(value))
    return len(value) >= 16 and looks_random(value)
