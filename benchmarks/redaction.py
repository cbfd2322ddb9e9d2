"""Recall on made-up secrets, and everything that is removed from the session files that are named.

usage: python -m benchmarks.redaction [SESSION...]
"""

import json
import os
import re
import sys
from collections import Counter
from pathlib import Path

from benchmarks.redaction_second_set import second_set
from resumo.formats.opening import open_file
from resumo.settings import Redact
from resumo.share.outgoing import redacted
from resumo.share.redact.records import Redaction
from support.secrets import development_set, leaked

DRAWS = 20


def report_recall(name, make_set):
    """Each secret is redacted alone, so that no other gives it away."""
    missed, total = Counter(), 0
    for seed in range(DRAWS):
        for planted in make_set(seed):
            (line,) = Redaction(Redact(), [], keep_images=True).lines([{"text": planted.text}], [])
            missed[planted.kind] += leaked(planted, json.loads(line)["text"])
            total += 1
    found = total - missed.total()
    print(f"{name}: {len(missed)} kinds, {found} of {total} removed ({found / total:.1%})")
    for kind, count in (+missed).most_common():
        print(f"  missed {count} of {DRAWS}: {kind}")


def report_alarms(paths):
    total = 0
    for path in paths:
        outgoing = redacted(open_file(path), None, all_branches=True, images=True)
        total += sum(outgoing.secrets.values())
        text = b"\n".join(map(outgoing.session.line, outgoing.session.tree.nodes)).decode()
        places = {found[0]: found.start() for found in re.finditer(r"\[REDACTED-[\w-]+\]", text)}
        for placeholder, start in places.items():
            print(f"  {path.name}: {text[max(start - 60, 0) : start]}{placeholder}")
    megabytes = sum(path.stat().st_size for path in paths) / 1e6
    print(f"{total} removed from {len(paths)} sessions, {megabytes:.1f} MB: {total / megabytes:.2f} per MB")


if __name__ == "__main__":
    for variable in set(os.environ) - {"HOME", "XDG_CACHE_HOME"}:
        del os.environ[variable]
    report_recall("Development set", development_set)
    report_recall("Second set", second_set)
    if sys.argv[1:]:
        report_alarms([Path(argument) for argument in sys.argv[1:]])
