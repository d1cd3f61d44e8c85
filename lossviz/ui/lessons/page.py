"""The Lessons page: a list to jump from, the step's panels and its caption."""

from functools import partial

from lossviz.analysis.training.race import RunResult
from lossviz.files.captions import Facts, filled
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import ask
from lossviz.ui.lessons.caption import Caption
from lossviz.ui.lessons.draft import Draft
from lossviz.ui.lessons.panel_host import PanelHost
from lossviz.ui.lessons.player import Player
from lossviz.ui.lessons.step_editor import StepEditor
from lossviz.ui.state.page import Page
from lossviz.ui.state.panel import Card
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.state import race_of
from lossviz.ui.widgets.controls import Line, Selector, button, column, label, row


class LessonsPage(Page):
    """Its `document` is the step's own, and never the user's."""

    def __init__(self, player: Player, draft: Draft, theme: Theme) -> None:
        super().__init__(player.document, theme)
        self._player, self._draft = player, draft
        self._list = Selector("lesson_list", tr("Jump to a lesson."))
        self._list.setAccessibleName(tr("Lessons"))
        self._list.setMaxVisibleItems(20)
        self._list.chosen.connect(lambda place: player.go_to(player.lessons[place]))
        self._count = label(tone="muted")
        self._count.setObjectName("lesson_step")
        self._notice = Line()
        self._copy = button(
            tr("Edit a copy"),
            tr("Make this your own lesson, to change as you like."),
            self._edit_copy,
            "link",
        )
        self._back = button(
            tr("Back"), tr("The step before (Page Up)."), partial(player.advance, -1)
        )
        self._next = button(
            tr("Next"), tr("The next step (Page Down)."), partial(player.advance, 1), "primary"
        )
        for name, each in {
            "copy_lesson": self._copy,
            "lesson_back": self._back,
            "lesson_next": self._next,
        }.items():
            each.setObjectName(name)
        self._caption, self._editor = Caption(theme), StepEditor(player, draft)
        heading = row(self._list, self._count, self._notice, self._copy, self._back, self._next)
        heading.setStretch(2, 1)
        self._card = Card(player.document, theme)
        self._card.setLayout(column(heading, self._caption, self._editor))
        self._layout = column(self._card)
        self.setLayout(self._layout)
        self.host = None
        self._titles: list[str] = []
        player.moved.connect(self._show_step)
        self._show_step()

    def as_opened(self, scene: Scene) -> Scene:
        return scene.as_opened()

    def views(self) -> list[tuple[str, ...]]:
        return [self._player.step.panels]

    def turn(self, way: int) -> None:
        self._player.advance(way)

    def restyle(self) -> None:
        super().restyle()
        self._card.pad(0.8, 0.4, 0.3)
        # Room for two lines, so that the panels hold still from step to step.
        self._caption.setMinimumHeight(self.theme.px(3.4))
        self._show_controls()

    def refresh(self) -> None:
        document, player = self.document, self._player
        facts = Facts(document.scene, player.step.cell or document.selected, self._results)
        caption = player.current.lesson.shown(player.step.caption)
        self._caption.say(filled(caption, facts, document.is_hidden))
        self._notice.say(*(document.notice or (document.error or "", "error")))
        if player.current is self._draft.played:
            self._draft.keep_soon()

    def _results(self) -> list[RunResult]:
        race = race_of(self.document)
        race.sync()
        return race.results

    def _show_step(self) -> None:
        player = self._player
        if self.host is None or self.host.document is not player.document:
            self.follow(player.document)
            if self.host:
                self.host.hide()
                self.host.deleteLater()
            self.host = PanelHost(player.document, self.theme)
            self._layout.addWidget(self.host, 1)
        self.host.show_panels(player.step.panels, player.step.highlight)
        self._show_controls()
        self.mark_stale()
        self.changed_document.emit()

    def _show_controls(self) -> None:
        player, is_presenting = self._player, self.theme.presenting
        titles = [
            f"{place}. {each.lesson.shown(each.lesson.title)}"
            if each.lesson.name
            else each.lesson.title[:50]
            for place, each in enumerate(player.lessons, 1)
        ]
        if titles != self._titles:
            self._titles = titles
            self._list.offer(dict(enumerate(titles)))
        self._list.show_choice(player.lessons.index(player.current))
        self._count.setText(f"{player.place + 1} / {len(player.current.lesson.steps)}")
        self._back.setEnabled(player.neighbour(-1) is not None)
        self._next.setEnabled(player.neighbour(1) is not None)
        is_own = player.current is self._draft.played
        self._copy.setVisible(not is_own and not is_presenting)
        self._editor.setVisible(is_own and not is_presenting)
        self._editor.follow()

    def _edit_copy(self) -> None:
        self.document.commit()
        # Another window may have begun a lesson, which must not be replaced unasked.
        self._draft.keep()
        become = partial(
            self._draft.become, self._player.current.as_it_stands(), self._player.place
        )
        if self._draft.played:
            ask(
                self,
                tr("This replaces the lesson that you have been making."),
                {tr("Replace it"): become},
                tr("Cancel"),
            )
        else:
            become()
