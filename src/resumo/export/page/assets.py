"""The page's script and styles, joined from their files, and the policy that lets only them run."""

import os
import re
from collections.abc import Iterable
from functools import cache
from hashlib import sha256

from pybase64 import b64encode_as_string

_FOLDER = os.path.dirname(__file__)


def read_asset(name: str) -> str:
    with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
        return file.read()


@cache
def script() -> str:
    """The modules as one classic script, since gist viewers never run a module script.

    They end up in one scope, so their top-level names must differ, and none may use another while it loads.
    """
    modules = re.sub(r"\n(?:import [^;]*;|export )", "\n", _joined("script"))
    return f'(() => {{\n"use strict";\n{modules}\nstart();\n}})();'


@cache
def styles() -> str:
    return _joined("styles")


def content_security_policy(more_scripts: Iterable[str] = (), more_styles: Iterable[str] = ()) -> str:
    """Allows the page's own script and styles, embedded images, and no request of any kind.

    A document that writes a page into itself stays under its own policy too. It passes the text of its
    own `script` and `style` elements, and gets a policy that suits both.
    """
    return (
        f"default-src 'none'; script-src {_hashes(script(), *more_scripts)}; "
        f"style-src {_hashes(styles(), *more_styles)}; img-src data:; base-uri 'none'; form-action 'none'"
    )


def _joined(folder: str) -> str:
    names = sorted(name for name in os.listdir(os.path.join(_FOLDER, folder)) if not name.startswith("."))
    return "".join("\n" + read_asset(f"{folder}/{name}") for name in names)


def _hashes(*sources: str) -> str:
    return " ".join(f"'sha256-{b64encode_as_string(sha256(text.encode()).digest())}'" for text in sources)
