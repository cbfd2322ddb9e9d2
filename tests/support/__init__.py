"""What the tests share: made-up sessions, the installed command, servers on loopback, a terminal."""

import os

REAL_ENVIRONMENT = dict(os.environ)
"""As it was before the tests replaced it. Only for finding programs; never handed to resumo."""
