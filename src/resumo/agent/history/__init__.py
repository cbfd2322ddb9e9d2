"""Turns any session's context into messages that a model accepts. The session itself is never changed."""

from resumo.agent.history.plain import as_plain_messages
from resumo.agent.history.prepare import History, Target, prepare_history

__all__ = ["History", "Target", "as_plain_messages", "prepare_history"]
