"""The many roles of a session, as the three that models know."""

from resumo.session.jsonl import Json
from resumo.session.messages import blocks, text_block
from resumo.session.prose import execution_text, file_text
from resumo.session.values import as_object, as_objects, as_text

_LEAD_INS = {
    "compactionSummary": "The earlier part of this conversation was replaced by this summary:",
    "branchSummary": "The conversation went down another branch and came back. This is what happened there:",
}


def as_plain_messages(messages: list[Json]) -> list[Json]:
    """Only `user`, `assistant` and `toolResult` messages, each with a list of blocks as its content.

    What is not meant for a model is left out: `!!` commands, local notices, old system prompts.
    """
    plain = []
    for message in messages:
        if message.get("role") not in ("assistant", "toolResult"):
            if content := _user_content(message):
                plain.append({"role": "user", "content": content})
        elif message.get("model") != "<synthetic>":  # how Claude Code marks its own notices
            content = blocks(message)
            if message.get("prunedAt"):
                content = [block for block in content if block.get("type") != "image"]
            plain.append({**message, "content": content})
    return plain


def _user_content(message: Json) -> list[Json]:
    match message.get("role"):
        case "user" | "developer" | "custom" | "hookMessage":
            return blocks(message)
        case "bashExecution" | "pythonExecution" if not message.get("excludeFromContext"):
            return [text_block(execution_text(message))]
        case "compactionSummary" | "branchSummary" as role if summary := as_text(message.get("summary")):
            return [text_block(f"{_LEAD_INS[role]}\n\n<summary>\n{summary}\n</summary>")]
        case "fileMention" if files := as_objects(message.get("files")):
            images = [{**as_object(file["image"]), "type": "image"} for file in files if file.get("image")]
            return [text_block("\n\n".join(["The user mentioned these files:", *map(_file, files)])), *images]
    return []


def _file(file: Json) -> str:
    return file_text(as_text(file.get("path")), as_text(file.get("content")))
