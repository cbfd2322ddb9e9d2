"""Export, dump, share, fork, find and resume coding-agent sessions.

Importing the package loads nothing else: each name below is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from resumo.agent.events import Event as Event
    from resumo.agent.events import MessageSaved as MessageSaved
    from resumo.agent.events import Notice as Notice
    from resumo.agent.events import TextDelta as TextDelta
    from resumo.agent.events import ThinkingDelta as ThinkingDelta
    from resumo.agent.events import ToolOutput as ToolOutput
    from resumo.agent.events import ToolStarted as ToolStarted
    from resumo.agent.scripted import ScriptedModel as ScriptedModel
    from resumo.agent.scripted import ScriptedReply as ScriptedReply
    from resumo.agent.tool import Tool as Tool
    from resumo.agent.tool import ToolContext as ToolContext
    from resumo.agent.tool import ToolResult as ToolResult
    from resumo.api import dump_session as dump_session
    from resumo.api import export_session as export_session
    from resumo.api import fork_session as fork_session
    from resumo.api import list_sessions as list_sessions
    from resumo.api import open_session as open_session
    from resumo.api import search_sessions as search_sessions
    from resumo.api import share_session as share_session
    from resumo.catalog.listing import Listing as Listing
    from resumo.errors import ResumoError as ResumoError
    from resumo.runtime.extensions import ExtensionApi as ExtensionApi
    from resumo.runtime.hooks import SessionEvent as SessionEvent
    from resumo.runtime.live import LiveSession as LiveSession
    from resumo.session.context import Context as Context
    from resumo.session.context import build_context as build_context
    from resumo.session.session import Session as Session
else:
    _NAMES = {
        "agent.events": "Event MessageSaved Notice TextDelta ThinkingDelta ToolOutput ToolStarted",
        "agent.scripted": "ScriptedModel ScriptedReply",
        "agent.tool": "Tool ToolContext ToolResult",
        "api": "dump_session export_session fork_session list_sessions open_session search_sessions"
        " share_session",
        "catalog.listing": "Listing",
        "errors": "ResumoError",
        "runtime.extensions": "ExtensionApi",
        "runtime.hooks": "SessionEvent",
        "runtime.live": "LiveSession",
        "session.context": "Context build_context",
        "session.session": "Session",
    }
    _MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'resumo' has no attribute {name!r}")
        return getattr(import_module(f"resumo.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
