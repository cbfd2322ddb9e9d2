"""The folders in which each agent keeps its sessions, and the files in them."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from resumo.catalog.project import Project, absolute_folder_name, folder_name
from resumo.home import sessions_dir
from resumo.session.session import Agent
from resumo.settings import load_settings

ENDINGS = (".jsonl", ".jsonl.gz", ".jsonl.zst")

_ROLLOUT_NAME = r"/rollout-([-\dT]{19})-([-0-9a-f]{36})(?:_([-0-9a-f]{36}))?\.jsonl[^/]*$"


class Store(Struct, frozen=True):
    agent: Agent | None
    """None for a folder given with `--session-dir`, which may hold any agent's files."""
    root: Path
    layout: Literal["by project", "by date", "flat"] = "by project"


class SessionFile(Struct, frozen=True, gc=False):
    """What the file system says of a session. There can be tens of thousands, so the path is a string."""

    path: str
    agent: Agent | None
    size: int
    mtime_ns: int
    ctime_ns: int
    """Unlike the modification time, no program can set this back."""
    has_folder: bool = False
    """Whether something beside it has its name less `.jsonl`, as its artifact folder does."""

    @classmethod
    def of(
        cls, path: str, agent: Agent | None, status: os.stat_result, has_folder: bool = False
    ) -> "SessionFile":
        return cls(path, agent, status.st_size, status.st_mtime_ns, status.st_ctime_ns, has_folder)


def known_stores() -> list[Store]:
    """Our own first. A folder that several agents share counts as the first one's."""
    home, setting = Path.home(), os.environ.get
    shared = _folder_from("PI_CODING_AGENT_DIR")
    omp = shared or _omp_data(home / (setting("PI_CONFIG_DIR") or ".omp"))
    codex = _folder_from("CODEX_HOME") or home / ".codex"
    flat = _folder_from("PI_CODING_AGENT_SESSION_DIR")
    stores = [
        Store("xcsh", sessions_dir()),
        Store("pi", (shared or home / ".pi" / "agent") / "sessions"),
        *([Store("pi", flat, "flat")] if flat else []),
        Store("omp", omp / "sessions"),
        Store("omp", omp / "archive" / "sessions"),
        Store("claude", (_folder_from("CLAUDE_CONFIG_DIR") or home / ".claude") / "projects"),
        Store("codex", codex / "sessions", "by date"),
        Store("codex", codex / "archived_sessions", "by date"),
    ]
    distinct: dict[tuple[str, str], Store] = {}
    for store in stores:
        distinct.setdefault((os.path.realpath(store.root), store.layout), store)
    return list(distinct.values())


def store_of(path: Path) -> Agent | None:
    """Which agent's store holds the file, whether or not that store is turned on."""
    real = Path(os.path.realpath(path))
    holders = (store.agent for store in known_stores() if real.is_relative_to(os.path.realpath(store.root)))
    return next(holders, None)


def stores_for(project: Project, agent: Agent | None = None) -> list[Store]:
    """The stores to look in: those that are turned on, or the project's one flat folder."""
    if project.session_dir:
        return [Store(None, project.session_dir, "flat")]
    turned_on = load_settings().stores
    return [
        store
        for store in known_stores()
        if agent in (None, store.agent) and (store.agent == "xcsh" or getattr(turned_on, str(store.agent)))
    ]


def folders_of(store: Store) -> list[str]:
    """The folders that hold the store's sessions. Sub-agents' files lie deeper, and so are left out."""
    if store.layout == "by date":
        return [folder for folder, _, _ in os.walk(store.root)]
    if store.layout == "flat":
        return [str(store.root)]
    return sorted(entry.path for entry in _entries(str(store.root)) if not entry.name.endswith(ENDINGS))


def folder_names(project: Project) -> tuple[str, ...]:
    """What the agents call the project's folder. Other projects can have the same names."""
    return folder_name(project.cwd), absolute_folder_name(project.cwd), _flattened(str(project.cwd))


def _flattened(path: str) -> str:
    """Claude Code's name for a project. Paths that any agent gives one name are alike in this one."""
    return re.sub("[^A-Za-z0-9]", "-", unicodedata.normalize("NFC", path))


class Namesakes:
    """Finds the paths whose sessions go in one folder, such as `/a-b` and `/a/b`."""

    def __init__(self) -> None:
        self._children: dict[str, dict[str, list[str]]] = {}

    def of(self, cwd: str) -> Iterator[str]:
        """Those that exist. Each directory on the way to one is listed only once."""
        waiting = [("/", _flattened(cwd[1:]).split("-"))]
        while waiting:
            folder, words = waiting.pop()
            children = self._listed(folder)
            yield from children.get("-".join(words), ())
            for count in range(1, len(words)):
                for child in children.get("-".join(words[:count]), ()):
                    waiting.append((child, words[count:]))

    def _listed(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._children:
            children = self._children[folder] = {}
            for entry in _entries(folder):
                if not entry.is_file(follow_symlinks=False):
                    children.setdefault(_flattened(entry.name), []).append(entry.path)
        return self._children[folder]


def files_in(folder: str, agent: Agent | None, seen: set[tuple[int, int]]) -> Iterator[SessionFile]:
    """The folder's session files. `seen` keeps a file that has several names from coming twice."""
    entries = {entry.name: entry for entry in _entries(folder)}
    for name, entry in entries.items():
        if not name.endswith(ENDINGS):
            continue
        has_stem = name.rpartition(".")[0] in entries
        if name.startswith(".") or (has_stem and not name.endswith(".jsonl")):
            continue  # hidden, or the compressed twin of a plain file
        try:
            if not entry.is_file():
                continue
            status = entry.stat()
        except OSError:  # removed since the folder was read
            continue
        if (identity := (status.st_dev, status.st_ino)) not in seen:
            seen.add(identity)
            yield SessionFile.of(entry.path, agent, status, has_stem)


def rollout_name(path: str) -> tuple[str, str, str] | None:
    """What the name of a Codex file tells: its time, its thread's id, and after a revert an id of its own."""
    start = path.rfind("/rollout-")
    found = start >= 0 and re.match(_ROLLOUT_NAME, path[start:])
    return (found[1], found[2], found[3] or "") if found else None


def without_reverted(files: Iterable[SessionFile]) -> list[SessionFile]:
    """Codex goes on in a new file when a thread is reverted. Names tell which is last; copying changes times."""
    others: list[SessionFile] = []
    latest: dict[str, tuple[tuple[bool, str, str], SessionFile]] = {}
    for file in files:
        if name := rollout_name(file.path):
            time, thread, own = name
            if thread not in latest or (bool(own), time, own) > latest[thread][0]:
                latest[thread] = (bool(own), time, own), file
        else:
            others.append(file)
    return others + [file for _, file in latest.values()]


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError):  # most people have only some of the stores
        return list(os.scandir(folder))
    return []


def _folder_from(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None


def _omp_data(config: Path) -> Path:
    if profile := os.environ.get("OMP_PROFILE") or os.environ.get("PI_PROFILE"):
        return config / "profiles" / profile / "agent"
    xdg = _folder_from("XDG_DATA_HOME")
    return xdg / "omp" if xdg and (xdg / "omp").is_dir() else config / "agent"
