"""The live session: prompts, switches, events and extensions."""
