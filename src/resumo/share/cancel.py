"""Stopping a share from another thread."""

from threading import Event

from resumo.errors import ResumoError


class ShareCancelled(ResumoError):
    def __init__(self) -> None:
        super().__init__("Share cancelled")


def give_up_if(stop: Event | None) -> None:
    if stop and stop.is_set():
        raise ShareCancelled
