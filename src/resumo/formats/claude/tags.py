"""Claude Code puts text of its own in the user's messages, in tags. What follows a closed one was typed."""

import re

from resumo.formats import parts
from resumo.session.jsonl import Json

SHELL_OUTPUT = ("<bash-stdout>", "<bash-stderr>")

_TAGGED = r"""(?sx) \s* (?:
      (?P<command> (?: <(?P<part>command-[a-z]+|skill-format)> .*? </(?P=part)> \s* )+ )
    | (?P<shell> <bash-(?:input|stdout|stderr)> .* </bash-(?:input|stdout|stderr)> )
    | (?P<interruption> \[Request\ interrupted\ by\ user [^]\n]* ] )
    | <(?P<tag>system-reminder|ide_opened_file|ide_selection|local-command-[a-z]+)> .*? </(?P=tag)>
    | <task-notification> .*? </task-notification> (?: \s* (?:Read\ the\ output|Full\ transcript) [^\n]* )?
) \s*"""
_HOUSEKEEPING = ("/add-dir", "/compact", "/effort", "/export", "/model", "/rename", "/resume")
"""Commands whose arguments are for Claude Code itself, and no request to the model."""


def split_tags(text: str) -> tuple[list[Json], str]:
    """The messages that the tags at the start of a text stand for, and what the user typed."""
    messages, typed, end = [], [], 0
    while found := re.compile(_TAGGED).match(text, end):
        tagged, end = found[0], found.end()
        if found["command"]:
            line, is_prompt = _command(found["command"])
            if is_prompt:
                typed.append(line)
            else:
                messages.append(parts.command(line))
        elif found["shell"]:
            streams = (parts.between_tags(tagged, tag) for tag in ("bash-stdout", "bash-stderr"))
            output = "\n".join(filter(None, streams))
            messages.append(parts.execution(parts.between_tags(tagged, "bash-input"), output))
        else:
            messages.append(parts.injected(tagged))
            if found["interruption"]:
                messages.append(parts.interruption(parts.reply([], "anthropic-messages", "anthropic", "")))
    return messages, "\n".join(filter(None, [*typed, text[end:]]))


def _command(tags: str) -> tuple[str, bool]:
    """The command as it was typed, and whether it asks something of the model."""
    name = parts.between_tags(tags, "command-name") or parts.between_tags(tags, "command-message")
    arguments = parts.between_tags(tags, "command-args").strip()
    expands_to_prompt = tags.startswith("<command-message>")  # the others open with their name
    return f"{name} {arguments}".strip(), bool(arguments or expands_to_prompt) and name not in _HOUSEKEEPING
