"""One of the pictures that are made for slides."""

from dataclasses import replace

from lossviz.analysis.pictures.marks import Figure
from lossviz.analysis.pictures.subject import Subject
from lossviz.analysis.slides.catalogue import SLIDE_PICTURES
from lossviz.scene.scene import Scene
from lossviz.text.message import Message
from lossviz.ui.explore.picture_card import PictureCard
from lossviz.ui.plots.picture_pane import BLANK_PANE
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme


class SlidePictureCard(PictureCard):
    """While the results are hidden it stays, with question marks for its answers."""

    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme, name: str) -> None:
        super().__init__(state, theme)
        self.name, self._picture = name, SLIDE_PICTURES[name]
        self.setAccessibleName(str(self._picture.title))
        self.make_plain()

    def _figure_of(self, subject: Subject) -> Figure:
        subject = replace(subject, is_slide=True, is_hidden=self.state.is_hidden)
        rows, columns = subject.scene.predictions.shape
        remark = Message("This picture is for another kind of loss.")
        return self._picture.figure(subject) or Figure([BLANK_PANE], range(rows), columns, remark)

    def _shows_pixels(self, scene: Scene) -> bool:
        return False
