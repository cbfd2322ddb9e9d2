"""Context that Claude Code attaches to a turn: files, plans, skills, what hooks said."""

from resumo.formats import parts
from resumo.formats.chain import Losses
from resumo.session.jsonl import Json
from resumo.session.messages import image_block
from resumo.session.values import as_objects, as_text

_BOOKKEEPING = """
    agent_listing_delta auto_mode auto_mode_exit budget_usd command_permissions compact_file_reference
    compaction_reminder context_efficiency date_change deferred_tools_delta hook_cancelled
    hook_non_blocking_error hook_permission_decision max_turns_reached mcp_instructions_delta
    opened_file_in_ide output_style output_token_usage plan_mode plan_mode_exit plan_mode_reentry
    task_reminder todo_reminder token_usage ultrathink_effort verify_plan_reminder
""".split()  # noqa: SIM905
"""The types that tell of Claude Code's own state and tools, which mean nothing to another agent."""


def attached(attachment: Json, losses: Losses) -> list[Json]:
    match attachment:
        case {"type": str(kind)} if kind in _BOOKKEEPING:
            return []
        case {"content": {"file": {"base64": str(data), "type": str(mime_type)}}}:
            return [parts.injected([image_block(data, mime_type)])]
        case (
            {"content": str(text) | {"content": str(text)} | {"file": {"content": str(text)}}}
            | {"snippet": str(text)}
            | {"planContent": str(text)}
            | {"blockingError": str(text) | {"blockingError": str(text)}}
        ):
            pass
        case {"content": list(lines)} if all(isinstance(line, str) for line in lines):
            text = "\n".join(lines)
        case {"type": "invoked_skills", "skills": skills}:
            text = "\n\n".join(as_text(skill.get("content")) for skill in as_objects(skills))
        case _:
            parts.lose(losses, "attachments", attachment)
            return []
    source = as_text(attachment.get("filename") or attachment.get("path") or attachment.get("planFilePath"))
    return [parts.injected(f"{source}:\n{text}" if source else text)] if text.strip() else []
