import pytest

from support.browser import browser, visit  # noqa: F401
from support.pages import page_of, showcase


@pytest.fixture
def tour(visit):  # noqa: F811
    """The showcase session's page, open in the browser."""
    return visit(page_of(showcase()), permissions=["clipboard-read", "clipboard-write"], timezone_id="UTC")
