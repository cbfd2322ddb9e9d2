"""What the pipeline needs from a place that pages are sent to."""

from pathlib import Path
from threading import Event
from typing import Protocol

from msgspec import Struct


class Receipt(Struct, frozen=True):
    """What came back from an upload. `url` is whatever a handler returned, so it may be no link at all."""

    url: str | None = None
    message: str | None = None
    gist_url: str | None = None


class Destination(Protocol):
    @property
    def description(self) -> str: ...

    @property
    def progress_label(self) -> str: ...

    @property
    def cannot_encrypt(self) -> str | None:
        """Why the page would go unencrypted although the user did not ask for that."""

    @property
    def unconfirmed(self) -> str:
        """What to tell a user who stopped an upload that may have got through."""

    def pack(self, page: Path) -> Path:
        """The file to send. Any that it makes lies beside `page`, and so is removed with it."""

    def upload(self, file: Path, stop: Event) -> Receipt:
        """Raises `ShareCancelled` only if `stop` was set before the upload was confirmed."""
