"""An exported page as a container of a session: how data is packed into it, and how it is read back.

Each part is one line of the page: an inert `script` element that holds a gzip member in base64. Text
from the session is always escaped, so it cannot pose as a part. Pages live for years in other people's
hands: a change to the `about` or `lines` parts needs a new `FORMAT`, and a reader for the old one.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import IO, Literal, get_args

from isal import isal_zlib
from pybase64 import b64decode, b64encode

from resumo.errors import NotASession
from resumo.formats.compression import unpack, unpacked_blocks
from resumo.session.jsonl import BadRecord, Damage, Json, decode, encode, read_lines
from resumo.session.reading import read_session
from resumo.session.session import Agent, Session
from resumo.session.values import as_number

FORMAT = 1
GENERATOR = '<meta name="generator" content="resumo">'
ENCRYPTED_GENERATOR = '<meta name="generator" content="resumo-encrypted">'
SIGNATURE = f'{GENERATOR}\n<meta name="resumo-format" content="{FORMAT}">'
"""Belongs in the first `SIGNATURE_BYTES` of a page."""
SIGNATURE_BYTES = 1024

Kind = Literal["about", "lines", "subagent", "html", "index"]
"""Joined in order, the `lines` parts are the session file. The last three are only for the page's script."""

_OPENING = b'<script type="text/plain" data-part="%b"'
_GZIP_WRAPPER = 31
_MAX_ABOUT_BYTES = 1 << 20


def part(kind: Kind, data: bytes, key: int = 0) -> bytes:
    """The line that carries `data`. The page's script finds it by kind and key."""
    packed = b64encode(isal_zlib.compress(data, 2, _GZIP_WRAPPER))
    return b'%b data-key="%d">%b</script>\n' % (_OPENING % kind.encode(), key, packed)


def opening_parts(session: Session) -> bytes:
    """What is known of the session beyond its lines, then its header. The entries' `lines` follow."""
    warnings = [warning[:1000] for warning in session.warnings]
    about = {"agent": session.agent, "entries": len(session.tree.nodes), "warnings": warnings}
    return part("about", encode(about)) + part("lines", encode(session.header) + b"\n", -1)


def read(file: IO[bytes], path: Path) -> Session:
    import tempfile

    _check_signature(file.read(SIGNATURE_BYTES), path)
    about = _about(next(_members(file, "about", path), b""), path)
    damage: list[Damage] = []
    with tempfile.TemporaryFile() as archive:
        archive.writelines(_members(file, "lines", path))
        if not archive.tell():
            raise NotASession(path, "the page is cut short before the session that it held")
        with unpack(archive, path, damage) as lines:
            session = read_session(lines, path)
    session.appendable = False
    if about.get("agent") in get_args(Agent):
        session.agent = about["agent"]
    if (missing := as_number(about.get("entries")) - len(session.tree.nodes)) > 0:
        damage = [Damage(None, f"the page is cut short or damaged; its last {missing} entries are missing")]
    if isinstance(warnings := about.get("warnings"), list):
        damage += [Damage(None, f"before export, {warning}") for warning in warnings]
    session.damage += damage
    return session


def _check_signature(start: bytes, path: Path) -> None:
    if ENCRYPTED_GENERATOR.encode() in start:
        raise NotASession(path, "it is an encrypted share. Give its whole link, which holds the key")
    found = re.search(rb'<meta name="resumo-format" content="(\d+)">', start)
    if not found or GENERATOR.encode() not in start:
        raise NotASession(path, "it is a web page that resumo did not export")
    if int(found[1]) > FORMAT:
        raise NotASession(path, "a newer resumo exported it. Upgrade this one")


def _members(file: IO[bytes], kind: Kind, path: Path) -> Iterator[bytes]:
    """The gzip members of one kind. A part that the end of the file cuts off is left out."""
    opening = _OPENING % kind.encode()
    file.seek(0)
    for number, _, line in read_lines(file, []):
        if line.startswith(opening) and (end := line.rfind(b"</script>")) > 0:
            try:
                yield b64decode(line[line.index(b">") + 1 : end], validate=True)
            except ValueError:
                raise NotASession(path, f"the data on line {number} of the page is damaged") from None


def _about(member: bytes, path: Path) -> Json:
    data = b""
    for block in unpacked_blocks(BytesIO(member), []):
        data += block
        if len(data) > _MAX_ABOUT_BYTES:
            break
    try:
        return decode(data)
    except BadRecord:
        raise NotASession(path, "the page is cut short or damaged, and holds no readable session") from None
