"""Another page as a projector shows it: a few panels at a time, turned with the clicker."""

from pathlib import Path

from lossviz.scene.scene import Scene
from lossviz.ui.lessons.panel_host import HostedPage, PanelHost
from lossviz.ui.panels.page import Page
from lossviz.ui.widgets.controls import column


class SlidesPage(HostedPage):
    def __init__(self, page: Page) -> None:
        super().__init__(page.state, page.theme)
        self._page = page
        self._place = 0
        self.host = PanelHost(page.state, page.theme)
        self.setLayout(column(self.host))
        self.turn(0)

    def as_opened(self, scene: Scene) -> Scene:
        return self._page.as_opened(scene)

    def take_file(self, path: Path) -> bool:
        return self._page.take_file(path)

    def views(self) -> list[tuple[str, ...]]:
        views = self._page.views()
        return views[self._place :] + views[: self._place]

    def bring_up(self, panel: str) -> None:
        self._page.bring_up(panel)
        self._place = next((at for at, view in enumerate(self._page.views()) if panel in view), 0)
        self.turn(0)

    def turn(self, way: int) -> None:
        self.document.commit()
        views = self._page.views()
        self._place = (self._place + way) % len(views)
        self.show_panels(views[self._place])
