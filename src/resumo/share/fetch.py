"""Reads the session behind a share link. Whoever made the gist chose every byte of it."""

import re
from io import BytesIO
from pathlib import Path
from typing import IO

from resumo.errors import NotASession, ResumoError
from resumo.formats import page
from resumo.formats.compression import unpack
from resumo.session.jsonl import BadRecord, Json, decode
from resumo.session.session import Session
from resumo.session.values import as_object, as_text
from resumo.share import gh
from resumo.share.encryption import decrypted_archive, is_encrypted
from resumo.share.links import GistLink, parse_link
from resumo.terminal_text import well_formed


def fetch_share(link: str) -> Session:
    """The session has no path, artifacts or blobs, so nothing in it can lead to a file on this machine."""
    gist = parse_link(link)
    if gist is None:
        raise ResumoError(f"Not a share link: {link}")
    content = _download(gist)
    name = Path(f"gist {gist.id}")
    try:
        file: IO[bytes] = BytesIO(content)
        if is_encrypted(content):
            file = unpack(decrypted_archive(content, gist.key), name, [])
        with file:
            session = page.read(file, name)
    except NotASession as error:
        raise ResumoError(f"Cannot open the share: {error.cause}.") from error
    session.path = None
    return session


def _download(gist: GistLink) -> bytes:
    host = _trusted_host(gist)
    try:
        files = as_object(decode(_get(f"gists/{gist.id}", host)).get("files"))
    except BadRecord:
        raise ResumoError("Cannot fetch the share: GitHub's answer is not a gist.") from None
    file: Json = as_object(files.get("index.html") or next(iter(files.values()), None))
    if not file.get("truncated"):
        return well_formed(as_text(file.get("content"))).encode()
    raw_url = as_text(file.get("raw_url"))
    if not re.match(rf"https?://(?:gist\.githubusercontent\.com|(?:gist\.)?{re.escape(host)})/", raw_url):
        raise ResumoError(f"Cannot fetch the share: its content is said to be outside GitHub, at {raw_url}")
    return _get(raw_url, host)


def _trusted_host(gist: GistLink) -> str:
    """`gh` sends its Enterprise token to whichever host it is given, so a link may not choose a new one."""
    if gist.host is None:
        return gh.public_host()
    if gh.is_public(gist.host) or gist.host in gh.known_hosts():
        return gist.host
    raise ResumoError(
        f"gh is not logged in to {gist.host}. If that is your GitHub, run `gh auth login --hostname {gist.host}`."
    )


def _get(address: str, host: str) -> bytes:
    answer = gh.gh("api", address, host=host)
    if gh.is_not_found(answer):
        raise ResumoError("There is no such share. It was withdrawn, or the link is wrong.")
    if not answer.succeeded:
        raise gh.failure("fetch the share", answer)
    return answer.stdout
