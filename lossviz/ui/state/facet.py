"""A part of a document seen as a document of its own, so that any panel can show it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject

from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import Message
from lossviz.ui.state.document import Document, Edit


class Facet(Document):
    """`get` takes its scene out of the whole one, and `put` puts an edited one back."""

    def __init__(
        self,
        whole: Document,
        get: Callable[[Scene], Scene],
        put: Callable[[Scene, Scene], Scene],
        parent: QObject,
        owns_rows: bool = False,
    ) -> None:
        super().__init__(get(whole.scene), parent)
        self.owns_rows, self.is_hidden = owns_rows, whole.is_hidden
        self._whole, self._get, self._put = whole, get, put
        self._pages = whole.scene.pages
        whole.changed.connect(self._follow)
        whole.committing.connect(self.committing)

    def edit(self, label: str, change: Edit, *, afresh: bool = False) -> None:
        self._whole.edit(label, self._on_whole(change))

    def go_to_row(self, row: int) -> None:
        self.select((row, self.selected[1]))

    def tell(self, news: Message, tone: str = "target") -> None:
        self._whole.tell(news, tone)

    def begin_gesture(self, label: str, cells: Sequence[Cell] = ()) -> None:
        self._whole.begin_gesture(label)

    def continue_gesture(self, change: Edit) -> None:
        self._whole.continue_gesture(self._on_whole(change))

    def end_gesture(self) -> None:
        self._whole.end_gesture()

    def _on_whole(self, change: Edit) -> Edit:
        def edit(whole: Scene) -> Scene:
            before = self._get(whole)
            after = change(before)
            return whole if after == before else self._put(whole, after)

        return edit

    def _follow(self) -> None:
        whole = self._whole
        if whole.scene.pages is not self._pages:
            self._pages = whole.scene.pages
            if (scene := self._get(whole.scene)) != self.scene:
                self._show(scene, afresh=False)
        if (whole.notice, whole.is_hidden) != (self.notice, self.is_hidden):
            self.notice, self.is_hidden = whole.notice, whole.is_hidden
            self._announce()
