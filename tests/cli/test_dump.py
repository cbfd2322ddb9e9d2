from support.command import resumo
from support.sessions import Script, call, chat

EVERY_KIND = """\
## System Prompt

Be brief.

## Configuration

Model: local/m
Thinking Level: high

## Available Tools

<tool name="bash">
Runs things.

Parameters: {"type":"object"}
</tool>

## User

look

[Image]

## Developer

rules

## Assistant

<thinking>
hmm
</thinking>

<invoke name="bash">
<parameter name="command">ls</parameter>
<parameter name="env">{"A":1}</parameter>
</invoke>

### Tool Result: bash

(error)

````
```
````

## Bash Execution

Ran:
```sh
false
```
(no output)
Command exited with code 1

## Python Execution

Ran:
```python
print(1)
```
```
1
```

## reminder

hidden, yet sent

## Branch Summary

tried X

## File Mention

<file path="a.py">
pass
</file>
"""


def test_every_kind_of_message_has_its_heading_in_order():
    script = Script()
    tool = {"name": "bash", "description": "Runs things.", "parameters": {"type": "object"}}
    script.message("system", content="Be brief.", toolsAdded=[tool])
    script.add("thinking_level_change", thinkingLevel="high")
    script.user("look", {"type": "image", "data": "AAAA", "mimeType": "image/png"})
    script.message("developer", content="rules")
    script.assistant(
        {"type": "thinking", "thinking": "hmm"}, call("c", "bash", _i="why", command="ls", env={"A": 1})
    )
    script.result("c", "bash", "```", isError=True)
    script.message("bashExecution", command="false", output="", exitCode=1)
    script.message("bashExecution", command="cat secret", output="x", excludeFromContext=True)
    script.message("pythonExecution", code="print(1)", output="1\n", exitCode=0)
    script.add("custom_message", customType="reminder", content="hidden, yet sent", display=False)
    script.add("branch_summary", fromId="root", summary="tried X")
    script.message("fileMention", files=[{"path": "a.py", "content": "pass"}])
    assert resumo("dump", script.save()).stdout == EVERY_KIND


def test_the_dump_is_the_context_after_the_last_compaction():
    script = chat("forgotten", "old", "kept", "reply")
    script.add("compaction", summary="so far", firstKeptEntryId="e3", tokensBefore=9)
    dumped = resumo("dump", script.save()).stdout
    assert "## Compaction Summary\n\nso far\n\n## User\n\nkept" in dumped
    assert "forgotten" not in dumped


def test_escapes_do_not_reach_the_terminal_and_odd_characters_do_no_harm():
    path = chat("\x1b]0;title\x07\x1b[2Ja\u2028b \ud83d [bold]", "ok", title="\x1b[31m\ud83d").save()
    assert "\na\u2028b \ufffd [bold]\n" in resumo("dump", path).stdout
    assert "Title        \ufffd\n" in resumo("show", path).stdout


def test_no_messages_is_said_on_stderr():
    done = resumo("dump", Script().save())
    assert (done.stdout, done.stderr) == ("", "No messages to dump yet.\n")
