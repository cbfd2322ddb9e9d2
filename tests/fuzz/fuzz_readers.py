"""Fuzzes one reader with atheris. Any exception other than `ResumoError` is a finding.

    pip install atheris
    PYTHONPATH=tests python tests/fuzz/fuzz_readers.py pi|claude|codex|page CORPUS -max_total_time=600

CORPUS is a folder of small files in that format, to which the fuzzer adds. Other arguments are libFuzzer's.
"""

import base64
import gzip
import os
import random
import re
import sys
import tempfile
import zlib
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["resumo"]):
    import resumo.formats.claude
    import resumo.formats.codex
    import resumo.formats.page
    import resumo.formats.pi  # noqa: F401
    from support.mutation import exercise, mutated


def mutated_page(page, chance):
    """Changes what one of the page's parts holds, since a change to its bytes only breaks a checksum."""
    found = list(re.finditer(rb'data-part="(?:about|lines)"[^>]*>([^<]+)', page))
    try:
        part = chance.choice(found)
        content = mutated(gzip.decompress(base64.b64decode(part[1])), chance)
    except (IndexError, ValueError, OSError, EOFError, zlib.error):
        return page
    return page[: part.start(1)] + base64.b64encode(gzip.compress(content, mtime=0)) + page[part.end(1) :]


def main():
    reader = sys.argv.pop(1)

    def mutate(data, max_size, seed):
        chance = random.Random(seed)
        if chance.random() < 0.3:
            return atheris.Mutate(data, max_size)
        return (mutated_page if reader == "page" else mutated)(data, chance)[:max_size]

    with tempfile.TemporaryDirectory() as folder:
        os.environ["RESUMO_AGENT_DIR"] = folder
        path = Path(folder, "session.jsonl")

        def run(data):
            path.write_bytes(data)
            exercise(reader, path)

        atheris.Setup(sys.argv, run, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
