"""Sharing as a secret gist, which a public viewer shows as a page."""

from pathlib import Path
from threading import Event

from resumo.errors import ResumoError
from resumo.share import gh
from resumo.share.cancel import ShareCancelled
from resumo.share.destination import Receipt
from resumo.share.encryption import encrypted_page, new_key
from resumo.share.links import LARGE_PAGE_VIEWER, SMALL_PAGE_VIEWER, parse_link

LARGE_BYTES = 900_000
"""GitHub's API cuts a file at 1 MB, and only the other viewer then fetches the whole."""
MAX_BYTES = 10_000_000


class Gist:
    progress_label = "Creating gist..."

    def __init__(self, *, encrypt: bool, stop: Event | None) -> None:
        self._host = gh.default_host(gh.known_hosts(stop))
        self._has_viewer = gh.is_public(self._host)
        self._key = new_key() if encrypt and self._has_viewer else None
        self.cannot_encrypt = None
        if encrypt and not self._key:
            self.cannot_encrypt = f"No viewer can open an encrypted gist on {self._host}"
        readers = "encrypted: only the link opens it" if self._key else "NOT encrypted: its address opens it"
        self.description = f"a secret gist on {self._host}, {readers}"
        remark = ", which nobody can read since its key is gone" if self._key else ""
        self.unconfirmed = (
            f"The upload was stopped. If it had just got through, `gh gist list` shows a gist{remark}."
        )

    def pack(self, page: Path) -> Path:
        file = page
        if self._key:
            file = page.with_name("index.html")
            file.touch(0o600)
            file.write_bytes(encrypted_page(page, self._key))
        if (size := file.stat().st_size) > MAX_BYTES:
            raise ResumoError(
                f"The page is {size / 1e6:.1f} MB, and no gist viewer opens more than {MAX_BYTES / 1e6:.0f} MB.\n"
                "Try --no-images, leave out --all-branches, set up a share handler, "
                "or send the file from `resumo export --redact`."
            )
        return file

    def upload(self, file: Path, stop: Event) -> Receipt:
        finished = gh.gh("gist", "create", "--public=false", str(file), host=self._host, stop=stop)
        printed = finished.stdout.decode("utf-8", "replace").split()
        for gist_url in reversed(printed):
            if link := parse_link(gist_url):
                return Receipt(self._viewer_url(link.id, file) or gist_url, gist_url=gist_url)
        if finished.ending == "cancelled":
            raise ShareCancelled
        if finished.succeeded:
            raise ResumoError("gh printed no gist URL. If it did create a gist, `gh gist list` shows it.")
        raise gh.failure("create the gist", finished)

    def _viewer_url(self, gist_id: str, file: Path) -> str | None:
        if not self._has_viewer:
            return None
        viewer = SMALL_PAGE_VIEWER if file.stat().st_size < LARGE_BYTES else LARGE_PAGE_VIEWER
        return f"{viewer}?{gist_id}" + (f"#key={self._key}" if self._key else "")
