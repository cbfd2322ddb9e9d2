"""The rollouts of Codex CLI, in the current shape and the flat one before it."""

from resumo.formats.codex.entries import read
from resumo.formats.codex.facts import glance
from resumo.formats.codex.items import messages_in

__all__ = ["glance", "messages_in", "read"]
