"""The GitHub command-line tool, which holds the user's logins."""

import os
import re
import shutil
from threading import Event

from resumo.errors import ResumoError
from resumo.share.cancel import give_up_if
from resumo.share.process import Finished, run

_PUBLIC_HOSTS = ("github.com", "github.localhost")
"""`gh` takes any other host for GitHub Enterprise."""

_QUIET = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1", "CLICOLOR_FORCE": "0"}
_QUIET |= {"GH_FORCE_TTY": "", "GH_DEBUG": ""}


def gh(*arguments: str, host: str | None = None, stop: Event | None = None) -> Finished:
    program = shutil.which("gh")
    if program is None:
        raise ResumoError(
            "Gists need the GitHub CLI, `gh`, which is not installed. Get it at https://cli.github.com"
        )
    return run([program, *arguments], stop, environment=_QUIET | ({"GH_HOST": host} if host else {}))


def known_hosts(stop: Event | None = None) -> list[str]:
    """Those that `gh auth status` lists. It fails when any one account is stale, so its status says little."""
    status = gh("auth", "status", stop=stop)
    give_up_if(stop)
    listing = (status.stdout + b"\n" + status.stderr).decode("utf-8", "replace")
    return list(dict.fromkeys(re.findall(r"(?m)^([a-z0-9][\w.-]*)\n +\S", listing)))


def default_host(known: list[str]) -> str:
    """The host that `gh` would choose."""
    return os.environ.get("GH_HOST") or (known[0] if len(known) == 1 else _PUBLIC_HOSTS[0])


def public_host() -> str:
    chosen = default_host([])
    return chosen if is_public(chosen) else _PUBLIC_HOSTS[0]


def is_public(host: str) -> bool:
    return host.lower() in _PUBLIC_HOSTS


def is_not_found(finished: Finished) -> bool:
    return b"HTTP 404" in finished.stderr


def failure(action: str, finished: Finished) -> ResumoError:
    """`action` completes "Cannot ..."."""
    if finished.status == 4:  # its status for having no login
        return ResumoError(f"Cannot {action}: gh is not logged in. Run `gh auth login`.")
    cause = re.sub(r"^(?:X Failed to create gist|gh): ", "", finished.cause)
    hint = "" if "gh auth login" in cause else "\nIf gh's login is missing or stale, run `gh auth login`."
    return ResumoError(f"Cannot {action}: {cause}.{hint}")
