"""Redacts JSON records in two passes, so that a secret found in the last is also gone from the first."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator

from resumo.errors import ResumoError
from resumo.session.jsonl import BadRecord, Json, decode, encode
from resumo.settings import Redact
from resumo.share.redact.homes import Homes
from resumo.share.redact.reader import Reader
from resumo.share.redact.scrub import Placeholders, Scrubber
from resumo.share.redact.search import searching
from resumo.share.redact.structure import scrubbed


class Redaction:
    """The counts are complete once `lines` has given its last line."""

    def __init__(self, settings: Redact, homes: list[str], *, keep_images: bool) -> None:
        self._settings = settings
        self._homes = Homes(homes)
        self._keep_images = keep_images
        self.secrets: Counter[str] = Counter()
        self.images = 0

    def lines(self, records: Iterable[Json], withheld: Iterable[Json]) -> Iterator[bytes]:
        """`records` as redacted JSON. `withheld` do not leave, but may show what is a secret in those that do."""
        try:
            with searching(self._settings) as search, tempfile.TemporaryFile(buffering=1 << 18) as spool:
                reader = Reader(search, self._keep_images)
                spool.writelines(reader.read(record) + b"\n" for record in records)
                self.images = reader.images if self._keep_images else 0
                for record in withheld:
                    reader.read(record)
                reader.flush()
                search.look_at_environment()
                placeholders = Placeholders(search.placeholders)
                self.secrets = placeholders.counts
                scrubber = Scrubber(search.secrets(), reader.marks, placeholders)
                spool.seek(0)
                for line in (line[:-1] for line in spool):
                    clean = encode(scrubbed(decode(line), scrubber)) if scrubber.may_change(line) else line
                    yield self._homes.hide(clean)
        except BadRecord:  # a sub-agent's entries lie a few levels deeper than they did in its own file
            raise ResumoError("An entry is nested too deeply to be redacted.") from None
