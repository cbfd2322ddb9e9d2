"""The list of shares: a small JSON file for each, so that processes need no lock and damage stays local.

Every later version must read these. Add only fields that have a default, and never change a field's meaning.
"""

import os
from pathlib import Path

from msgspec import Struct

from resumo.files import whole_file
from resumo.home import own_dir
from resumo.session.clock import now_ms, to_iso
from resumo.session.jsonl import BadRecord, decode, encode
from resumo.session.session import Session
from resumo.session.values import as_text
from resumo.share.destination import Receipt
from resumo.share.links import parse_link


class Share(Struct, frozen=True, rename="camel"):
    id: str
    """A gist's own id, or a random one for what a handler shared. It is also the file's name."""
    created: str = ""
    session_id: str = ""
    title: str = ""
    url: str = ""
    """With the key, if there is one."""
    gist_url: str = ""
    message: str = ""


def record_share(session: Session, receipt: Receipt) -> Share:
    link = parse_link(receipt.gist_url or "")
    share = Share(
        link.id if link else os.urandom(4).hex(),
        to_iso(now_ms()),
        session.id,
        session.title or "",
        receipt.url or "",
        receipt.gist_url or "",
        receipt.message or "",
    )
    with whole_file(_path(share.id)) as file:
        file.write(encode(share) + b"\n")
    return share


def list_shares() -> list[Share]:
    """Newest first. One whose file cannot be read has only its id, and a message that says so."""
    return sorted(map(_read, _folder().glob("*.json")), key=lambda share: share.created, reverse=True)


def forget_share(share: Share) -> None:
    _path(share.id).unlink(missing_ok=True)


def _read(path: Path) -> Share:
    try:
        fields = decode(path.read_bytes())
    except (BadRecord, OSError):
        return Share(path.stem, message=f"Its record cannot be read: {path}")
    return Share(path.stem, *(as_text(fields.get(name)) for name in Share.__struct_encode_fields__[1:]))


def _path(share_id: str) -> Path:
    return _folder() / f"{share_id}.json"


def _folder() -> Path:
    return own_dir() / "shares"
