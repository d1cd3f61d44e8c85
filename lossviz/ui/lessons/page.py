"""The Lessons page: the contents, or one step as a slide."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QWidget

from lossviz.lessons.playback import OpenLesson
from lossviz.scene.blending import can_blend
from lossviz.scene.lesson import Step
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import ask
from lossviz.ui.lessons.capture import captured, look_as
from lossviz.ui.lessons.contents import Contents, numbered_title
from lossviz.ui.lessons.draft import Draft
from lossviz.ui.lessons.panel_host import HostedPage
from lossviz.ui.lessons.player import Player
from lossviz.ui.lessons.slide import Slide
from lossviz.ui.lessons.step_dots import StepDots
from lossviz.ui.lessons.step_editor import StepEditor
from lossviz.ui.lessons.transitions import Fade, Glide
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Line, button, column, row
from lossviz.ui.widgets.idle_job import IdleJob


class LessonsPage(HostedPage):
    """Its `state` is the step's own, and never the user's."""

    padding = 0, 0, 0
    full_page_wanted = Signal()

    def __init__(self, player: Player, draft: Draft, theme: Theme) -> None:
        playback = player.playback
        super().__init__(playback.state, theme)
        self._player, self._playback, self._draft = player, playback, draft
        self._home = button(
            tr("‹ Contents"),
            tr("List the lessons."),
            playback.show_contents,
            "link",
            "contents_link",
        )
        self._title, self._notice = Line(name="lesson_name"), Line(name="lesson_notice")
        self._dots = StepDots(theme)
        self._dots.chosen.connect(lambda place: playback.go_to(playback.current, place))
        tip = tr("Try anything on this step’s numbers, and then come back (F9).")
        self._open = button(
            tr("Open as a page"), tip, lambda: self.full_page_wanted.emit(), "link", "open_page"
        )
        tip = tr("Make this your own lesson, to change as you like.")
        self._copy = button(tr("Edit a copy"), tip, self._edit_copy, "link", "copy_lesson")
        tip = tr("The step before (Page Up).")
        self._back = button(tr("Back"), tip, partial(self.turn, -1), name="lesson_back")
        tip = tr("The next step (Page Down).")
        self._next = button(tr("Next"), tip, partial(self.turn, 1), "primary", "lesson_next")
        tip = tr("The words are about the numbers that this step began with.")
        self._put_back = button(tr("Put the numbers back"), tip, self._restore, "link", "put_back")
        tools = self._put_back, self._open, self._copy, self._dots, self._back, self._next
        self._heading = row(self._home, (self._title, 1), (self._notice, 2), *tools)
        self.slide, self._editor = Slide(playback.state, theme), StepEditor(playback, draft)
        self.slide.settled.connect(self._follow_answer)
        self._sheet, self._contents = QWidget(), Contents(player, theme)
        self._sheet.setProperty("look", "sheet")
        self._sheet.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._stack = column(self._heading, (self.slide, 1), self._editor)
        self._sheet.setLayout(self._stack)
        self.setLayout(column(self._sheet, self._contents))
        self._preparing = IdleJob(self)
        self._glide, self._fade = Glide(self), Fade(self._sheet)
        # The lesson and the step that are on the slide, and whether Next has cut its race short.
        self._shown: tuple[OpenLesson[ViewState], int] | None = None
        self._has_skipped = False
        player.moved.connect(self._follow)
        self._follow(has_entered=player.take_entry())

    def as_opened(self, scene: Scene) -> Scene:
        return scene.as_opened()

    def views(self) -> list[tuple[str, ...]]:
        return [self._playback.step.panels]

    def on_screen(self) -> Step | None:
        """The step with its words, as it is now being looked at."""
        if self._playback.shows_contents:
            return None
        step, seen = self._playback.step, captured(self)
        return replace(
            step,
            panels=seen.panels if self.has_enlarged else step.panels,
            scene=seen.scene,
            change=None,
            cell=step.cell or seen.cell,
            hidden=seen.hidden,
            view=seen.view,
        )

    def save_lesson(self, asks_for_name: bool) -> bool:
        """Says whether the teacher's own lesson is showing, and so is what Save means."""
        is_own = (
            self._playback.current is self._playback.draft and not self._playback.shows_contents
        )
        if is_own:
            self._editor.choose_name() if asks_for_name else self._editor.save()
        return is_own

    def bring_up(self, panel: str) -> None:
        if panel == "caption" and self._editor.isVisible():
            self._editor.setFocus()

    def turn(self, way: int) -> None:
        """Forward, it first plays the step's race; and before a class, it answers its exercise."""
        playback, exercise = self._playback, self.slide.exercise
        if playback.shows_contents:
            if way > 0:
                playback.go_to(playback.current, playback.place)
        elif way > 0 and self.theme.presenting and exercise and not exercise.attempt.is_settled:
            exercise.show_answer()
        elif way > 0 and self._play_on():
            pass
        elif playback.neighbour(way):
            playback.advance(way)
        elif not self.theme.presenting:  # before a class, the last slide stays up
            playback.show_contents()

    def restyle(self) -> None:
        px = self.theme.px
        self._stack.setContentsMargins(px(1.4), px(0.5), px(1.4), px(0.6))
        self._stack.setSpacing(px(0.4))
        self._heading.setSpacing(px(0.7))
        self._show_controls()

    def refresh(self) -> None:
        error = self.document.error or self.state.race.error
        for line in (self._notice, self._contents.notice):
            line.say(*(self.state.notice or (error or "", "error")))
        self._notice.setVisible(bool(self._notice.text()))
        if is_own := self._playback.current is self._playback.draft:
            self._draft.keep_soon()
        scene, has_exercise = self.document.scene, self._playback.step.exercise is not None
        if not self.document.gesture:
            self._put_back.setVisible(not (is_own or has_exercise) and scene != scene.as_opened())

    def _restore(self) -> None:
        self.document.edit(tr("Put the numbers back"), Scene.as_opened)

    def _play_on(self) -> bool:
        """Starts a race that waits, or takes one that is playing to its end."""
        controls = self.host and self.host.race_controls
        if not controls or self._has_skipped or self.state.is_hidden:
            return False
        if controls.is_playing:
            self._has_skipped = True
            controls.pause()
            self.state.race.go_to(controls.length)
        elif controls.step < controls.length:
            controls.toggle()
        else:
            return False
        return True

    def _follow_answer(self, is_solved: bool) -> None:
        if is_solved:
            self._player.note_solved()
        self._show_controls()
        self._play_on()

    def _follow(self, has_entered: bool) -> None:
        playback, left = self._playback, self._shown
        self._player.take_entry()
        self._glide.stop()
        self._fade.stop()
        self._preparing.stop()
        if playback.shows_contents and left and not left[0].lesson.name and self.slide.isVisible():
            self._contents.keep_thumbnail(left[0], self.slide.stage.grab())
        before = self.document.scene
        self.follow(playback.state)
        self._sheet.setVisible(not playback.shows_contents)
        self._contents.setVisible(playback.shows_contents)
        if playback.shows_contents:
            self._shown = self.host = self.main_table = None
            self._contents.mark_stale()
            self._contents.focus_on(playback.current)
        else:
            way = playback.place - left[1] if left and left[0] is playback.current else 0
            self._show_step(before, way, has_entered)
        self._show_controls()
        self.mark_stale()
        self.followed.emit()

    def _show_step(self, before: Scene, way: int, has_entered: bool) -> None:
        """`way` is how many steps it is from the one that was showing."""
        playback, stage = self._playback, self.slide.stage
        step, state, lesson = playback.step, playback.state, playback.current.lesson
        attempt, scene = playback.current.attempts[playback.place], state.document.scene
        is_next = abs(way) == 1 and self.isVisible()
        is_same_view = is_next and lesson.steps[playback.place - way].panels == step.panels
        glides = is_same_view and can_blend(before, scene)
        is_same_scene = (before.tables, before.pages) == (scene.tables, scene.pages)
        picture, corner = None, stage.mapTo(self._sheet, QPoint())
        if is_next and is_same_scene and not glides:
            picture = stage.grab()
        state.use_names(step.names)
        if has_entered:
            self._has_skipped = False
            if controls := self.host and self.host.race_controls:
                controls.pause()
            is_played = way < 0 or attempt.is_settled
            look_as(state, step, step.hidden and not attempt.is_settled, is_played)
        is_last = playback.place == len(lesson.steps) - 1
        self.slide.show_step(state, step, attempt, lesson.summary * is_last)
        self._shown, self.host = (playback.current, playback.place), self.slide.host
        self.main_table = self.host and self.host.main_table
        if glides:
            self._glide.start(state.document, before)
        elif picture:
            self._fade.start(picture, corner)
        if playback.current.lesson.name:
            self._preparing.begin(self._prepare_next())
        focused = self.window().focusWidget()
        if has_entered and not (
            focused and self._sheet.isAncestorOf(focused) and focused.isVisible()
        ):
            self.setFocus()

    def _prepare_next(self) -> Iterator[None]:
        """While the class looks at this step."""
        if self.isVisible() and (following := self._playback.neighbour(1)):
            state, step = following[0].state(following[1]), following[0].lesson.steps[following[1]]
            if state is not self.state:
                look_as(state, step, step.hidden)
            yield from self.slide.prepare(state, step)

    def _show_controls(self) -> None:
        playback, is_presenting = self._playback, self.theme.presenting
        lesson, is_own = playback.current.lesson, playback.current is playback.draft
        self._title.say(numbered_title(playback.lessons, playback.current))
        solved = self._player.progress(lesson).solved
        self._dots.show_place(playback.place, len(lesson.steps), solved)
        self._home.setText("‹" if is_presenting else tr("‹ Contents"))
        for each in (self._open, self._back, self._next):
            each.setHidden(is_presenting)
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
