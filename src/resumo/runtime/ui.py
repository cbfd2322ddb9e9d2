"""What a live session needs from whatever is in front of the user."""

from typing import Protocol

from resumo.agent.approvals import Decision, Permission
from resumo.agent.events import Notice


class Ui(Protocol):
    def notify(self, notice: Notice) -> None: ...

    async def confirm(self, question: str) -> bool: ...

    async def approve(self, permission: Permission) -> Decision: ...


class Unattended:
    """With nobody to ask, every answer is no. Notices are collected."""

    def __init__(self) -> None:
        self.notices: list[Notice] = []

    def notify(self, notice: Notice) -> None:
        self.notices.append(notice)

    async def confirm(self, question: str) -> bool:
        return False

    async def approve(self, permission: Permission) -> Decision:
        refusal = f"Refused to {permission.action} ({permission.subject}): there is nobody to ask."
        self.notify(Notice(f"{refusal} --auto-approve allows it.", "warning"))
        return "no"
