"""The picker's keys and layout."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import Struct
from prompt_toolkit.application import Application, get_app_session
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, FilterOrBool, has_focus
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    Dimension,
    DynamicContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    VSplit,
    Window,
)
from prompt_toolkit.layout.processors import AfterInput, BeforeInput, ConditionalProcessor
from wcwidth import wrap

from resumo import cells
from resumo.catalog import labels
from resumo.catalog.listing import Listing
from resumo.catalog.project import Project
from resumo.errors import ResumoError, describe
from resumo.session.lock import is_in_use
from resumo.terminal_text import one_line
from resumo.tui.picker.bars import Hint, draw_heading, draw_hints
from resumo.tui.picker.lines import STYLE, Drawn, Line
from resumo.tui.picker.list_view import ListView
from resumo.tui.picker.preview_view import draw_preview
from resumo.tui.picker.state import State

_COLUMNS_FOR_SIDE_PREVIEW, _ROWS_FOR_PREVIEW = 120, 20


class Choice(Struct, frozen=True):
    path: Path
    fork: bool = False


async def pick_session(
    project: Project, *, current: Path | None = None, traceless: bool = False
) -> Choice | None:
    """Let the user choose a session; None if they close the picker. `current` is the one that is open.

    With `traceless` nothing is written, not even the index. Raises `ResumoError` if there is no session at all.
    """
    return await Picker(project, current, traceless).run()


class Picker:
    def __init__(self, project: Project, current: Path | None, traceless: bool) -> None:
        self._state = State(project, current, traceless=traceless, redraw=self._redraw, fail=self._fail)
        self._list = ListView(self._state)
        self._query = Buffer(multiline=False, on_text_changed=lambda _: self._ask(self._state.all_projects))
        self._title = Buffer(multiline=False)
        self._renaming: Listing | None = None
        self._deleting: Listing | None = None
        self._notice: Line = []
        """Shown instead of the hints, until the next key."""
        self._app: Application[Choice | None] = Application(
            self._layout(),
            STYLE,
            key_bindings=self._keys(),
            full_screen=True,
            include_default_pygments_style=False,
            after_render=lambda _: self._after_frame(),
        )
        self._app.ttimeoutlen = self._app.timeoutlen = 0.03  # Esc must not wait to become Alt and a key
        self._app.key_processor.before_key_press += lambda _: self._notice.clear()

    async def run(self) -> Choice | None:
        # After each system call this thread waits that long for the one that searches, and a key takes many.
        usual = sys.getswitchinterval()
        sys.setswitchinterval(0.0005)
        try:
            return await self._app.run_async()
        finally:
            self._state.close()
            sys.setswitchinterval(usual)

    def _after_frame(self) -> None:
        if self._app.is_done:
            return
        if self._app.render_counter == 1:
            self._state.find()
            self._app.create_background_task(self._state.watch_index())
        self._state.need_details(self._list.visible)

    def _redraw(self) -> None:
        self._app.invalidate()

    def _fail(self, error: Exception) -> None:
        if not self._app.is_done:
            self._app.exit(exception=error)

    def _layout(self) -> Layout:
        def bar(draw: Callable[[int], Line]) -> Window:
            return Window(Drawn(lambda width, _: [draw(width)]), height=1)

        def rule() -> Window:
            return Window(char="─", height=1, style="class:faint")

        def share(weight: int) -> Dimension:
            return Dimension(weight=weight, preferred=0)

        def pane(draw: Callable[[int, int], list[Line]], weight: int) -> Window:
            return Window(Drawn(draw), width=share(weight), height=share(weight))

        rows, preview = pane(self._list.draw, 3), pane(partial(draw_preview, self._state), 2)
        beside = VSplit([rows, Window(char="│", width=1, style="class:faint"), preview])
        below = HSplit([rows, rule(), preview])

        def body() -> VSplit | HSplit | Window:
            size = get_app_session().output.get_size()
            if size.columns >= _COLUMNS_FOR_SIDE_PREVIEW:
                return beside
            return below if size.rows >= _ROWS_FOR_PREVIEW else rows

        invitation = AfterInput("prompts, replies, commands, paths, output", "class:faint")
        query = BufferControl(
            self._query,
            [
                BeforeInput(" Search: ", "class:accent"),
                ConditionalProcessor(invitation, Condition(lambda: not self._query.text)),
            ],
        )
        title = BufferControl(self._title, [BeforeInput(" New title: ", "class:accent")])
        footer = bar(self._draw_footer)
        notice = Window(FormattedTextControl(lambda: self._notice), dont_extend_height=True)
        windows = [
            bar(partial(draw_heading, self._state)),
            Window(query, height=1),
            rule(),
            DynamicContainer(body),
            rule(),
            ConditionalContainer(Window(title, height=1), Condition(lambda: self._renaming is not None)),
            DynamicContainer(lambda: notice if self._notice else footer),
        ]
        return Layout(HSplit(windows), query)

    def _draw_footer(self, width: int) -> Line:
        if self._deleting:
            name = cells.clip(labels.title(self._deleting), max(8, width - 33))
            return [("class:bad bold", f' Move "{name}" to the trash? [y/N]')]
        if self._renaming:
            return draw_hints([("Enter", "rename"), ("Esc", "cancel")], width)
        state = self._state
        hints: list[Hint] = [
            ("Enter", "resume"),
            ("Tab", "this project" if state.all_projects else "all projects"),
        ]
        if not state.traceless:
            hints.append(("^F", "fork"))
            if state.selected and state.selected.listing.is_ours:
                hints += [("^R", "rename"), ("^D", "delete")]
        return draw_hints([*hints, ("Esc", "close")], width)

    def _keys(self) -> KeyBindings:
        keys, state = KeyBindings(), self._state
        deleting = Condition(lambda: self._deleting is not None)
        renaming = has_focus(self._title)
        browsing = ~deleting & ~renaming

        def bind(names: str, when: FilterOrBool, action: Callable[[], object]) -> None:
            def handle(_: KeyPressEvent) -> None:
                action()

            for name in names.split():
                keys.add(name, filter=when)(handle)

        def on_row(names: str, action: Callable[[Listing], None]) -> None:
            def act() -> None:
                if state.selected and browsing() and not self._app.is_done:
                    action(state.selected.listing)

            bind(names, browsing, partial(state.when_ready, act))

        on_row("up c-p", lambda _: state.move(-1))
        on_row("down c-n", lambda _: state.move(1))
        on_row("pageup", lambda _: state.move(-self._list.page))
        on_row("pagedown", lambda _: state.move(self._list.page))
        on_row("c-home", lambda _: state.move(-len(state.rows)))
        on_row("c-end", lambda _: state.move(len(state.rows)))
        on_row("enter", self._choose)
        if not state.traceless:
            on_row("c-f", partial(self._choose, fork=True))
            on_row("c-r", self._start_renaming)
            on_row("c-d", self._start_deleting)
        bind("tab s-tab", browsing, lambda: self._ask(not state.all_projects))
        bind("escape c-c", browsing, lambda: self._app.exit(result=None))
        bind("enter", renaming, self._rename)
        bind("escape c-c", renaming, self._stop_renaming)
        keys.add("<any>", filter=deleting, eager=True)(self._answer_deletion)
        return keys

    def _ask(self, all_projects: bool) -> None:
        self._state.ask(self._query.text, all_projects=all_projects)

    def _choose(self, listing: Listing, *, fork: bool = False) -> None:
        if listing.problem and listing.problem.kind == "unreadable":
            self._tell(f"This file is {listing.problem}.", "class:bad")
        else:
            self._app.exit(result=Choice(listing.path, fork))

    def _may_change(self, listing: Listing) -> bool:
        if not listing.is_ours:
            self._tell("This session belongs to another agent, and is only read.", "class:bad")
        elif self._state.is_current(listing):
            self._tell("This is the current session.", "class:bad")
        elif is_in_use(listing.path):
            self._tell("This session is open in another process.", "class:bad")
        else:
            return True
        return False

    def _start_renaming(self, listing: Listing) -> None:
        if self._may_change(listing):
            self._renaming = listing
            self._title.reset(Document(one_line(listing.title or "", 10_000)))
            self._app.layout.focus(self._title)

    def _stop_renaming(self) -> None:
        self._renaming = None
        self._app.layout.focus(self._query)

    def _rename(self) -> None:
        from resumo.catalog.rename import rename_session

        listing, title = self._renaming, self._title.text
        self._stop_renaming()
        if listing and title != (listing.title or ""):
            self._change(partial(rename_session, listing.path, title), "Renamed", listing.path)

    def _start_deleting(self, listing: Listing) -> None:
        if self._may_change(listing):
            self._deleting = listing

    def _answer_deletion(self, event: KeyPressEvent) -> None:
        from resumo.catalog.delete import delete_session

        listing, self._deleting = self._deleting, None
        if listing and event.data in ("y", "Y"):
            self._change(partial(delete_session, listing.path), "Moved to the trash", self._state.neighbour)

    def _change(self, action: Callable[[], object], done: str, select: Path | None) -> None:
        try:
            action()
        except (ResumoError, OSError) as error:
            self._tell(describe(error), "class:bad")
        else:
            self._tell(done, "class:good")
            self._state.reload(select)

    def _tell(self, text: str, style: str) -> None:
        width = max(2, get_app_session().output.get_size().columns - 2)
        self._notice = [(style, "\n".join(f" {line}" for line in wrap(one_line(text, 1000), width)))]
