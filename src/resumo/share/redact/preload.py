"""Loads the catalogue in the background. That takes a quarter of a second, which other work can overlap."""

from concurrent.futures import Future
from functools import cache
from typing import TYPE_CHECKING

from resumo.threads import in_background

if TYPE_CHECKING:
    from resumo.share.redact.catalogue import Catalogue


@cache
def catalogue() -> "Future[Catalogue]":
    """The first call starts the loading."""

    def load() -> "Catalogue":
        from resumo.share.redact.catalogue import Catalogue

        return Catalogue()

    return in_background(load)
