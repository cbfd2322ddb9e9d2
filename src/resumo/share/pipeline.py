"""A share from start to end: redact, export, say what would go, send, record, clean up."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from msgspec import Struct

from resumo.errors import ResumoError
from resumo.export.page.write import write_page
from resumo.files import private_opener
from resumo.formats.subagents import SUBAGENT
from resumo.session.briefing import Briefing
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.share.cancel import ShareCancelled, give_up_if
from resumo.share.destination import Destination, Receipt
from resumo.share.handler import find_handler
from resumo.share.outgoing import Outgoing, redacted
from resumo.share.records import record_share
from resumo.share.redact import preload
from resumo.terminal_text import inert, one_line
from resumo.threads import stoppable


class ShareResult(Struct, frozen=True):
    url: str | None
    """An http or https link that may be opened."""
    lines: list[str]
    """What to show. Safe to put on a terminal."""


class PreparedShare:
    """A redacted page that is ready to go. Nothing has left the machine yet."""

    def __init__(self, outgoing: Outgoing, preview: Path, destination: Destination, scope: str) -> None:
        self._session = outgoing.session
        self._destination = destination
        self._file = destination.pack(preview)
        self.preview = preview
        self.summary = _summary(outgoing, destination, scope, self._file.stat().st_size)
        obstacle = destination.cannot_encrypt
        self.question = f"{obstacle}. Upload it unencrypted?" if obstacle else "Share it?"
        self.progress_label = destination.progress_label
        self.after_cancel: list[str] = []
        """What to show below `Share cancelled`: whether the upload got through, and how to withdraw it."""

    def refuse_if_it_needs_asking(self) -> None:
        """A yes given beforehand is not a yes to losing the encryption."""
        if obstacle := self._destination.cannot_encrypt:
            raise ResumoError(f"{obstacle}. To upload it unencrypted without being asked, add --no-encrypt.")

    async def send(self) -> ShareResult:
        """Cancelling the task stops the upload, and ends only once it has stopped. Then see `after_cancel`."""
        stop = Event()
        return await stoppable(lambda: self.send_now(stop), stop)

    def send_now(self, stop: Event) -> ShareResult:
        """Blocks. If `stop` is set before it ends, it fills `after_cancel` and raises `ShareCancelled`."""
        give_up_if(stop)
        try:
            receipt = self._destination.upload(self._file, stop)
        except ShareCancelled:
            self.after_cancel = [self._destination.unconfirmed]
            raise
        lines = _report(receipt)
        try:
            share_id = record_share(self._session, receipt).id
            way_back = f"Withdraw it with: resumo unshare {share_id}"
        except ResumoError as error:
            lines.append(f"It is not in your list of shares. {error}")
            way_back = f"Withdraw it with: gh gist delete {receipt.gist_url}"
        if not receipt.gist_url:
            way_back = "To withdraw it, remove it where your handler put it."
        self.after_cancel = ["The upload had already finished.", *lines, way_back]
        give_up_if(stop)
        is_link = re.fullmatch(r"(?i)https?://[^\s\x00-\x1f\x7f-\x9f]+", receipt.url or "")
        return ShareResult(receipt.url if is_link else None, lines)


@contextmanager
def prepare_share(
    session: Session,
    briefing: Briefing | None = None,
    *,
    all_branches: bool = False,
    images: bool = True,
    encrypt: bool = True,
    stop: Event | None = None,
) -> Iterator[PreparedShare]:
    """Entering blocks; setting `stop` ends that with `ShareCancelled`. Leaving removes the temporary files."""
    if session.path is None and session.source is None:
        raise ResumoError("Cannot export in-memory session to HTML")
    preload.catalogue()
    destination = _destination(encrypt, stop)
    outgoing = redacted(session, briefing, all_branches=all_branches, images=images, stop=stop)
    if not any(map(_is_conversation, outgoing.session.tree.nodes)):
        raise ResumoError("Nothing to share: the session has no messages. `!!` commands are never shared.")
    with TemporaryDirectory(prefix="resumo-share-") as folder:
        # A handler that keeps the file's name must not overwrite its last upload. The name says nothing.
        page = Path(folder, f"session-{Path(folder).name.rpartition('-')[2]}.html")
        with open(page, "xb", opener=private_opener) as file:
            write_page(outgoing.session, file, outgoing.briefing)
        prepared = PreparedShare(
            outgoing, page, destination, "all branches" if all_branches else "the active branch"
        )
        give_up_if(stop)
        yield prepared


def share_session(
    session: Session, *, all_branches: bool = False, images: bool = True, encrypt: bool = True
) -> ShareResult:
    """Share without asking."""
    with prepare_share(session, all_branches=all_branches, images=images, encrypt=encrypt) as prepared:
        prepared.refuse_if_it_needs_asking()
        return prepared.send_now(Event())


def _destination(encrypt: bool, stop: Event | None) -> Destination:
    if handler := find_handler():
        return handler
    from resumo.share.gist import Gist

    return Gist(encrypt=encrypt, stop=stop)


def _is_conversation(node: Node) -> bool:
    return node.role not in ("", "system") or node.type in ("custom_message", "compaction", "branch_summary")


def _summary(outgoing: Outgoing, destination: Destination, scope: str, size: int) -> list[str]:
    kinds = ", ".join(f"{count} {kind}" for kind, count in outgoing.secrets.items())
    shown_size = f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
    return [
        f"To:      {inert(destination.description)}",
        f"Content: {scope}, {shown_size}",
        *(f"With:    {extra}" for extra in _beyond_the_conversation(outgoing)),
        f"Secrets: {sum(outgoing.secrets.values())} removed ({kinds})" if kinds else "Secrets: none found",
        f"Images:  {outgoing.images} (cannot be scanned; --no-images leaves them out)"
        if outgoing.images
        else "Images:  none",
    ]


def _beyond_the_conversation(outgoing: Outgoing) -> Iterator[str]:
    session, nodes = outgoing.session, outgoing.session.tree.nodes
    is_recorded = any(node.type == "session_init" or node.role == "system" for node in nodes)
    if is_recorded or (outgoing.briefing and outgoing.briefing.system_prompt):
        yield "the system prompt, which includes any AGENTS.md"
    states = session.entries(node for node in nodes if node.type == "custom")
    if any(entry.get("customType") == SUBAGENT for entry in states):
        yield "sub-agent transcripts, and any system prompts in them"


def _report(receipt: Receipt) -> list[str]:
    lines = []
    if receipt.url and receipt.url != receipt.gist_url:
        lines.append(f"Share URL: {one_line(receipt.url, 8192)}")
    if receipt.gist_url:
        lines.append(f"Gist: {receipt.gist_url}")
    if receipt.message:
        lines.append(inert(receipt.message))
    return lines or ["Session shared"]
