"""The text after a slash command."""


def unquoted(argument: str) -> str:
    """One path, which may be in quotes, or have its spaces escaped as a terminal does for a dropped file."""
    if len(argument) > 1 and argument[0] in "\"'" and argument[-1] == argument[0]:
        return argument[1:-1]
    return argument.replace("\\ ", " ")
