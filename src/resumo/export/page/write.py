"""Writes the page: what can be read at once, then the data, then the script."""

from collections.abc import Iterator
from itertools import chain
from typing import IO

from resumo.export.page import assets
from resumo.export.page.conversation import Conversation, Rendered
from resumo.export.page.masthead import masthead
from resumo.export.page.packing import Packer
from resumo.export.page.prose import escape, to_bytes
from resumo.formats.glance import first_prompt
from resumo.formats.page import SIGNATURE, opening_parts, part
from resumo.session.briefing import Briefing, recorded_briefing
from resumo.session.jsonl import encode
from resumo.session.session import Session
from resumo.terminal_text import one_line

OPENING_CHARACTERS = 600_000
"""How much of the conversation is plain HTML. More would delay the first paint."""
_BUNDLE_BYTES = 1 << 16
_TITLE_CHARACTERS = 90

_REST_NEEDS_SCRIPT = (
    '<noscript><p class="damage">This session is long, and only its opening turns are shown. '
    "Turn on JavaScript to read the rest.</p></noscript>"
)


def write_page(session: Session, out: IO[bytes], briefing: Briefing | None = None) -> None:
    """Write one self-contained page with every branch. `briefing` defaults to the recorded one."""
    with Packer(session) as packer:
        branch = session.branch()
        conversation = Conversation(session)
        opening, later = _opening(conversation.render(branch))
        title = _title(session)
        models = conversation.transcript.models
        frame = assets.read_asset("frame.html").format(
            signature=SIGNATURE,
            policy=assets.content_security_policy(),
            title=escape(title),
            styles=assets.styles(),
            masthead=masthead(session, branch, title, models, briefing or recorded_briefing(session)),
            conversation=opening,
        )
        out.writelines([to_bytes(frame), opening_parts(session), *conversation.subagent_parts])
        for bundle in _bundles(later):
            out.write(bundle)
            out.writelines(packer.take(wait=False))
        out.write(part("index", encode(conversation.index())))
        out.writelines(packer.take(wait=True))
    out.write(f"<script>{assets.script()}</script>\n</body>\n</html>\n".encode())


def _title(session: Session) -> str:
    """The session's name, or else its first prompt, as in the list of sessions."""
    if name := one_line(session.title or "", 400):
        return name
    prompt = one_line(
        first_prompt(session.message(node) for node in session.tree.nodes if node.role == "user")
    )
    if len(prompt) <= _TITLE_CHARACTERS:
        return prompt or "Untitled session"
    cut = prompt.rfind(" ", _TITLE_CHARACTERS // 2, _TITLE_CHARACTERS)  # some scripts have no spaces
    return prompt[: cut if cut > 0 else _TITLE_CHARACTERS - 1] + "…"


def _bundles(pieces: Iterator[Rendered]) -> Iterator[bytes]:
    """Parts that each hold a run of pieces with NUL between them. Small pieces pack slowly and badly alone."""
    for first in pieces:
        bundle = bytearray(to_bytes(first.html))
        while len(bundle) < _BUNDLE_BYTES and (piece := next(pieces, None)):
            bundle += b"\0" + to_bytes(piece.html)
        yield part("html", bytes(bundle), first.position)


def _opening(pieces: Iterator[Rendered]) -> tuple[str, Iterator[Rendered]]:
    """The start of the active branch as HTML, and the pieces that remain."""
    sections: list[str] = []
    size = 0
    for piece in pieces:
        if not piece.active or size > OPENING_CHARACTERS:
            return "".join(sections) + (_REST_NEEDS_SCRIPT if piece.active else ""), chain([piece], pieces)
        sections.append(f'<div class="piece" data-piece="{piece.position}">{piece.html}</div>\n')
        size += len(piece.html)
    return "".join(sections), pieces
