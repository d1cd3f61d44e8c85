"""Does the slow part of a page's first showing while the page is still hidden."""

from collections.abc import Iterator

from PySide6.QtCore import QRect
from shiboken6 import isValid

from lossviz.ui.state.panel import Panel


def rehearse(page: Panel) -> Iterator[None]:
    """Refresh, lay out and paint it, a piece at a time."""
    for _ in range(2):  # a refresh makes panels, and a layout resizes them
        for panel in (page, *page.findChildren(Panel)):
            if panel is page or (isValid(panel) and panel.isVisibleTo(page)):
                panel.catch_up()
                yield
        page.grab(QRect(0, 0, 1, 1))  # Qt lays a hidden widget out only to draw it
        yield
    page.grab()
