"""`resumo share`."""

import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event
from typing import TYPE_CHECKING

from resumo.cli.output import ask, can_ask, progress, say, warn
from resumo.cli.refs import add_ref, working_on
from resumo.errors import ResumoError
from resumo.export.browser import has_display, open_in_browser
from resumo.share.cancel import ShareCancelled

if TYPE_CHECKING:
    from resumo.share.pipeline import PreparedShare

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


def configure(parser: ArgumentParser) -> None:
    add_ref(parser)
    add = parser.add_argument
    add("-y", "--yes", action="store_true", help="do not ask")
    add("--all-branches", action="store_true", help="share every branch, not only the active one")
    add("--no-images", dest="images", action="store_false", help="leave out images, which cannot be scanned")
    add("--no-encrypt", dest="encrypt", action="store_false", help="upload the gist as a readable page")
    parser.epilog = "examples:\n  resumo share 14e3\n  resumo share 14e3 --yes --no-images"


def run(arguments: Namespace) -> int:
    from resumo.share.pipeline import prepare_share

    with _signals() as signals, ExitStack() as stack:
        with working_on(arguments, "Redacting...") as session:
            options = {name: getattr(arguments, name) for name in ("all_branches", "images", "encrypt")}
            prepared = stack.enter_context(prepare_share(session, **options))
        warn("\n".join(prepared.summary))
        if arguments.yes:
            prepared.refuse_if_it_needs_asking()
        elif not _agreed(prepared):
            raise ShareCancelled
        signals.defer = True
        try:
            with progress(prepared.progress_label):
                result = prepared.send_now(signals.stop)
        except ShareCancelled as cancelled:
            warn("\n".join([str(cancelled), *prepared.after_cancel]))
            return signals.status
    say("\n".join(result.lines))
    if result.url and can_ask():
        open_in_browser(result.url)
    return 0


def _agreed(prepared: "PreparedShare") -> bool:
    if not can_ask():
        raise ResumoError(
            "Nothing was shared: there is no terminal to ask on. Add --yes to share without asking."
        )
    warn(f"Preview: {prepared.preview}")
    if has_display() and ask("Open the preview first?"):
        open_in_browser(prepared.preview.as_uri())
    return ask(prepared.question)


class _Signals:
    """Ends the command by an exception, so that its temporary files are removed.

    With `defer` it only sets `stop`: an exception in the middle of an upload could lose the link to it.
    """

    def __init__(self) -> None:
        self.defer = False
        self.stop = Event()
        self.status = 1

    def handle(self, number: int, _: object) -> None:
        if self.status != 1:  # a second signal must not cut the cleaning up short
            return
        self.status = 128 + number
        self.stop.set()
        if not self.defer:
            raise SystemExit(self.status)


@contextmanager
def _signals() -> Iterator[_Signals]:
    signals = _Signals()
    wanted = [number for number in _ENDING_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]
    previous = {number: signal.signal(number, signals.handle) for number in wanted}
    try:
        yield signals
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
