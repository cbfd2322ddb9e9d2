"""Asks before leaving a session while the git work tree has uncommitted changes, and cancels on a no."""

import subprocess


def setup(api):
    async def guard(event):
        status = subprocess.run(["git", "status", "--porcelain"], cwd=api.cwd, capture_output=True, text=True)
        if event.reason == "fork" or not (changed := status.stdout.splitlines()):
            return None
        leave = await api.confirm(f"{len(changed)} files are not committed. Leave this session anyway?")
        return {"cancel": not leave}

    api.on("session_before_switch", guard)
