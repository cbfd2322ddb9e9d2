"""Claude Code's transcripts."""

from resumo.formats.claude.entries import read
from resumo.formats.claude.facts import glance
from resumo.formats.claude.records import messages_in

__all__ = ["glance", "messages_in", "read"]
