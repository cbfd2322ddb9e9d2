"""Questions that take the editor's place until they are answered. Esc answers None."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Generic, TypeVar

from msgspec import Struct
from prompt_toolkit.key_binding import KeyBindings

from resumo.cells import fitted
from resumo.terminal_text import inert
from resumo.tui.paint import paint

T = TypeVar("T")

_MENU_ROWS = 12


class Dialog(Generic[T]):
    """Something to show, and one line to type in."""

    def __init__(self, prefix: str, text: str = "") -> None:
        self.prefix, self.text = prefix, text
        self.keys = KeyBindings()
        self.answer: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()

    def close(self, answer: T | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)

    def body(self, width: int, height: int) -> str:
        return ""

    def on_typed(self, typed: str) -> None:
        """The line has changed."""

    def submit(self, typed: str) -> bool:
        """Enter was pressed. False if what was typed is no answer."""
        raise NotImplementedError


class Line(Dialog[str]):
    def submit(self, typed: str) -> bool:
        self.close(typed)
        return True


class Question(Dialog[str]):
    """Needs Enter after the letter, so that the first letter of a message is not taken for an answer."""

    def __init__(self, question: str, answers: Sequence[str]) -> None:
        """The last answer is the default."""
        letters = [answer[0] for answer in answers]
        super().__init__(
            f"{paint(inert(question), 'yellow')} [{'/'.join([*letters[:-1], letters[-1].upper()])}] "
        )
        self._answers = answers

    def submit(self, typed: str) -> bool:
        typed = typed.strip().lower() or self._answers[-1]
        if matches := [answer for answer in self._answers if typed in (answer, answer[0])]:
            self.close(matches[0])
        return bool(matches)


class Approval(Question):
    """Esc here stops the whole turn."""

    def __init__(self, action: str) -> None:
        super().__init__(f"Let the agent {action}? Yes, always in this run, or no", ["yes", "always", "no"])


class Option(Struct, Generic[T], frozen=True):
    value: T
    label: str
    lead: str = ""
    """Drawn in front of the label, such as a tree's lines."""


class Menu(Dialog[T]):
    """A list that typing filters."""

    def __init__(self, title: str, options: Sequence[Option[T]], selected: int = 0) -> None:
        super().__init__("Search: ")
        self._title, self._options, self._shown = title, options, list(options)
        self._selected = selected
        for key, step in {"up": -1, "down": 1, "pageup": -_MENU_ROWS, "pagedown": _MENU_ROWS}.items():
            self.keys.add(key)(partial(self._move, step))

    @property
    def selection(self) -> T | None:
        return self._shown[self._selected].value if self._shown else None

    def body(self, width: int, height: int) -> str:
        rows = max(min(_MENU_ROWS, height - 6), 1)
        first = max(min(self._selected - rows // 2, len(self._shown) - rows), 0)
        count = f"{self._selected + 1} of {len(self._shown)}" if self._shown else "no match"
        lines = [f"{paint(self._title, 'bold')} {paint(f'({count})', 'dim')}"]
        for number, option in enumerate(self._shown[first : first + rows], first):
            label = fitted(option.label, max(width - len(option.lead) - 3, 10))
            is_selected = number == self._selected
            mark, label = (
                (paint("▸ ", "cyan"), paint(label, "cyan", "bold")) if is_selected else ("  ", label)
            )
            lines.append(mark + paint(option.lead, "dim") + label)
        return "\n".join(lines)

    def submit(self, typed: str) -> bool:
        if self._shown:
            self.close(self.selection)
        return True

    def on_typed(self, typed: str) -> None:
        words = typed.casefold().split()
        texts = ((option, option.label.casefold()) for option in self._options)
        self._shown, self._selected = (
            [option for option, text in texts if all(word in text for word in words)],
            0,
        )

    def _move(self, step: int, _: object) -> None:
        self._selected = max(min(self._selected + step, len(self._shown) - 1), 0)
