"""The diff that an edit's result carries, as xcsh writes it: a sign, a line number, a pipe, the text."""

DiffLine = tuple[str, int | None, str]
"""Sign, line number if it is known, and text."""

_CONTEXT_LINES = 3


def diff_text(hunks: list[list[DiffLine]]) -> str:
    width = len(str(max((number or 0 for hunk in hunks for _, number, _ in hunk), default=0)))
    texts = (
        "\n".join(f"{sign}{number or '':>{width}}|{text}" for sign, number, text in hunk) for hunk in hunks
    )
    return f"\n {' ' * width}...\n".join(filter(None, texts))


def numbered_diff(before: str, after: str) -> str:
    from difflib import SequenceMatcher

    old, new = (text.replace("\r\n", "\n").removesuffix("\n").split("\n") for text in (before, after))
    # The matcher is quadratic at worst, so it sees only the part around the change.
    start = max(_shared_start(old, new) - _CONTEXT_LINES, 0)
    end = max(_shared_start(old[start:][::-1], new[start:][::-1]) - 2 * _CONTEXT_LINES, 0)
    old, new = old[start : len(old) - end], new[start : len(new) - end]

    def rows(sign: str, lines: list[str], first: int, last: int) -> list[DiffLine]:
        return [(sign, start + index + 1, lines[index]) for index in range(first, last)]

    hunks = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        hunk: list[DiffLine] = []
        for kind, old_first, old_last, new_first, new_last in group:
            if kind == "equal":
                hunk += rows(" ", new, new_first, new_last)
            else:
                hunk += rows("-", old, old_first, old_last) + rows("+", new, new_first, new_last)
        hunks.append(hunk)
    return diff_text(hunks)


def _shared_start(old: list[str], new: list[str]) -> int:
    differing = (index for index, (left, right) in enumerate(zip(old, new, strict=False)) if left != right)
    return next(differing, min(len(old), len(new)))
