"""`/name`, `/session`, `/help` and `/quit`."""

from resumo.session.facts import facts
from resumo.terminal_text import inert
from resumo.tui.app import App
from resumo.tui.keys import KEYS
from resumo.tui.paint import paint


def name_command(app: App, title: str) -> None:
    if title:
        app.live.rename(title)
    current = app.live.session.title
    app.say(
        f"Session name: {current}" if current else "This session has no name. Give it one with /name TITLE."
    )


def session_command(app: App, _: str) -> None:
    app.say("\n".join([facts(app.live.session), *app.live.session.warnings]))


def help_command(app: App, _: str) -> None:
    commands = {f"/{name}": command.description for name, command in app.live.commands.items()}
    for rows in commands, KEYS:
        app.screen.print(
            "\n".join(f"{paint(f'{inert(name):16}', 'cyan')} {inert(rows[name])}" for name in rows)
        )


def quit_command(app: App, _: str) -> None:
    app.quit()
