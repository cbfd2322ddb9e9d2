"""A `note` tool and a `/notes` command. The notes live in the session, so they follow forks and branches."""

from resumo import Tool

PARAMETERS = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


def setup(api):
    notes = []

    def reload(event):
        entries = api.session.entries(node for node in api.session.branch() if node.type == "custom")
        notes[:] = [entry["data"]["text"] for entry in entries if entry.get("customType") == "note"]

    async def note(arguments, context):
        api.append_entry("note", {"text": arguments["text"]})
        notes.append(arguments["text"])
        return f"Noted. There are {len(notes)} notes."

    def show(argument):
        api.notify("\n".join(f"- {text}" for text in notes) or "No notes yet.")

    api.register_tool(Tool("note", "Write down a finding for the user.", PARAMETERS, note), on_session=reload)
    api.register_command("notes", "Show the notes of this branch", show)
