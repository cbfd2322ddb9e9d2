"""The agent directory, which resumo shares with xcsh."""

import os
from pathlib import Path
from typing import Literal


def agent_dir() -> Path:
    """`$RESUMO_AGENT_DIR`, else the directory that xcsh would use."""
    return _chosen_agent_dir() or _default_agent_dir()


def own_dir() -> Path:
    """Holds what only resumo uses: settings, extensions, prompt history, the list of shares."""
    return agent_dir() / "resumo"


def sessions_dir() -> Path:
    return _xdg_root("XDG_DATA_HOME") / "sessions"


def blobs_dir() -> Path:
    return _xdg_root("XDG_DATA_HOME") / "blobs"


def breadcrumbs_dir() -> Path:
    return _xdg_root("XDG_STATE_HOME") / "terminal-sessions"


def _chosen_agent_dir() -> Path | None:
    chosen = os.environ.get("RESUMO_AGENT_DIR") or os.environ.get("PI_CODING_AGENT_DIR")
    return Path(chosen).expanduser().absolute() if chosen else None


def _default_agent_dir() -> Path:
    return Path.home() / (os.environ.get("PI_CONFIG_DIR") or ".xcsh") / "agent"


def _xdg_root(variable: Literal["XDG_DATA_HOME", "XDG_STATE_HOME"]) -> Path:
    """xcsh uses an XDG folder only with the default agent directory, and only once that folder exists."""
    base = os.environ.get(variable)
    if base and agent_dir() == _default_agent_dir() and Path(base, "xcsh").is_dir():
        return Path(base, "xcsh")
    return agent_dir()
