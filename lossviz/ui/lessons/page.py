"""The Lessons page: a list to jump from, the step's panels and its caption."""

from functools import partial

from PySide6.QtCore import Qt

from lossviz.analysis.training.race import RunResult
from lossviz.files.built_in.presets import models_of, training_of
from lossviz.lessons.captions import Facts, filled
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import ask
from lossviz.ui.lessons.caption import Caption
from lossviz.ui.lessons.draft import Draft
from lossviz.ui.lessons.panel_host import HostedPage, PanelHost
from lossviz.ui.lessons.player import Player
from lossviz.ui.lessons.step_editor import StepEditor
from lossviz.ui.state.panel import Card
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Line, Selector, button, column, label, row


class LessonsPage(HostedPage):
    """Its `state` is the step's own, and never the user's."""

    def __init__(self, player: Player, draft: Draft, theme: Theme) -> None:
        playback = player.playback
        super().__init__(playback.state, theme)
        self._playback, self._draft = playback, draft
        self._list = Selector("lesson_list", tr("Jump to a lesson."), tr("Lessons"))
        self._list.chosen.connect(lambda place: playback.go_to(playback.lessons[place]))
        self._count = label(tone="muted", name="lesson_step")
        self._notice = Line()
        self._copy = button(
            tr("Edit a copy"),
            tr("Make this your own lesson, to change as you like."),
            self._edit_copy,
            "link",
            "copy_lesson",
        )
        self._back = button(
            tr("Back"),
            tr("The step before (Page Up)."),
            partial(playback.advance, -1),
            name="lesson_back",
        )
        self._next = button(
            tr("Next"),
            tr("The next step (Page Down)."),
            partial(playback.advance, 1),
            "primary",
            "lesson_next",
        )
        self._caption, self._editor = Caption(theme), StepEditor(playback, draft)
        heading = row(
            self._list, self._count, (self._notice, 1), self._copy, self._back, self._next
        )
        self._card = Card(playback.state, theme)
        self._card.setLayout(column(heading, self._caption, self._editor))
        self._layout = column(self._card)
        self.setLayout(self._layout)
        self._titles = LastSeen[list[str]]()
        player.moved.connect(self._show_step)
        self._show_step()

    def as_opened(self, scene: Scene) -> Scene:
        return scene.as_opened()

    def views(self) -> list[tuple[str, ...]]:
        return [self._playback.step.panels]

    def bring_up(self, panel: str) -> None:
        if panel == "caption":
            self._editor.setFocus()

    def turn(self, way: int) -> None:
        self._playback.advance(way)

    def restyle(self) -> None:
        super().restyle()
        self._card.pad(0.8, 0.4, 0.3)
        # Room for two lines, so that the panels hold still from step to step.
        self._caption.setMinimumHeight(self.theme.px(3.4))
        self._show_controls()

    def refresh(self) -> None:
        state, scene, playback = self.state, self.document.scene, self._playback
        cell = playback.step.cell or state.selected
        facts = Facts(scene, cell, training_of(scene), models_of(scene), self._results)
        caption = playback.current.lesson.shown(playback.step.caption)
        self._caption.say(filled(caption, facts, state.is_hidden))
        self._notice.say(*(state.notice or (self.document.error or "", "error")))
        if playback.current is playback.draft:
            self._draft.keep_soon()

    def _results(self) -> list[RunResult]:
        """Those of a race that is still training would not be its outcome."""
        (race := self.state.race).sync()
        if race.is_training:
            race.changed.connect(self.mark_stale, Qt.ConnectionType.SingleShotConnection)
        return race.results if race.is_complete and not race.is_stale else []

    def _show_step(self) -> None:
        playback = self._playback
        if self.host is None or self.host.state is not playback.state:
            self.follow(playback.state)
            if self.host:
                self.host.hide()
                self.host.deleteLater()
            self.host = PanelHost(playback.state, self.theme)
            self._layout.addWidget(self.host, 1)
        self.show_panels(playback.step.panels, playback.step.highlight)
        self._show_controls()
        self.mark_stale()
        self.followed.emit()

    def _show_controls(self) -> None:
        playback, is_presenting = self._playback, self.theme.presenting
        titles = [
            f"{place}. {each.lesson.shown(each.lesson.title)}"
            if each.lesson.name
            else each.lesson.title[:50]
            for place, each in enumerate(playback.lessons, 1)
        ]
        if self._titles.changes_to(titles):
            self._list.offer(dict(enumerate(titles)))
        self._list.show_choice(playback.lessons.index(playback.current))
        self._count.setText(f"{playback.place + 1} / {len(playback.current.lesson.steps)}")
        self._back.setEnabled(playback.neighbour(-1) is not None)
        self._next.setEnabled(playback.neighbour(1) is not None)
        is_own = playback.current is playback.draft
        self._copy.setVisible(not is_own and not is_presenting)
        self._editor.setVisible(is_own and not is_presenting)
        self._editor.follow()

    def _edit_copy(self) -> None:
        self.document.commit()
        # Another window may have begun a lesson, which must not be replaced unasked.
        self._draft.keep()
        become = partial(
            self._draft.become, self._playback.current.as_it_stands(), self._playback.place
        )
        if self._playback.draft:
            ask(
                self,
                tr("This replaces the lesson that you have been making."),
                {tr("Replace it"): become},
                tr("Cancel"),
            )
        else:
            become()
