"""A lesson as the records that are saved."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import asdict

from lossviz.files.scenes.record_parts import (
    Fetch,
    Index,
    OptionRecords,
    Record,
    Store,
    converted,
    option_records,
    options_from,
)
from lossviz.files.scenes.records import SceneRecord, from_record, to_record
from lossviz.losses.activations import activation_named
from lossviz.losses.catalogue import loss_named
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene.lesson import (
    MOST_READINGS,
    MOST_REPLIES,
    Change,
    Exercise,
    ExerciseKind,
    Lesson,
    Reply,
    Step,
    View,
)
from lossviz.text.errors import InputError
from lossviz.text.message import Message


class ChangeRecord(Record):
    loss: str
    activation: str | None = None
    options: OptionRecords = field(default_factory=dict)


class ViewRecord(Record):
    table: str = PREDICTIONS
    revealed: Index = 0
    race_step: Index | None = None
    run: Index = 0
    point: Index | None = None
    parameter: tuple[Index, Index, Index | None] | None = None
    viewpoints: dict[str, tuple[float, ...]] = field(default_factory=dict)


class ReplyRecord(Record):
    test: str
    why_wrong: str = ""
    text: str = ""


class ExerciseRecord(Record):
    kind: ExerciseKind
    answer: str = ""
    replies: Annotated[tuple[ReplyRecord, ...], Meta(max_length=MOST_REPLIES)] = ()
    hint: str = ""
    explanation: str = ""
    solution: SceneRecord | None = None


class StepRecord(Record, kw_only=True):
    headline: str = ""
    caption: str
    panels: Annotated[tuple[str, ...], Meta(min_length=1)]
    is_plain: bool = False
    names: tuple[str, ...] = ()
    readings: Annotated[tuple[tuple[str, str], ...], Meta(max_length=MOST_READINGS)] = ()
    sliders: Annotated[tuple[str, ...], Meta(max_length=MOST_READINGS)] = ()
    cell: tuple[Index, Index] | None = None
    highlight: str = ""
    hidden: bool = False
    view: ViewRecord | None = None
    exercise: ExerciseRecord | None = None
    scene: SceneRecord | None = None
    change: ChangeRecord | None = None


class LessonRecord(Record, kw_only=True):
    title: str
    summary: str = ""
    steps: Annotated[list[StepRecord], Meta(min_length=1)]


def lesson_record(lesson: Lesson, store: Store) -> LessonRecord:
    steps = [_step_record(step, store) for step in lesson.steps]
    return LessonRecord(title=lesson.title, summary=lesson.summary, steps=steps)


def lesson_from(record: LessonRecord, fetch: Fetch) -> Lesson:
    if record.steps[0].scene is None:
        raise InputError(Message("its first step has no scene."))
    steps = tuple(_step_from(step, fetch) for step in record.steps)
    return Lesson(record.title, steps, summary=record.summary)


def _step_record(step: Step, store: Store) -> StepRecord:
    fields = {name: value for name, value in vars(step).items() if name != "id"}
    fields["scene"] = step.scene and to_record(step.scene, store)
    fields["view"] = None if step.view == View() else ViewRecord(**vars(step.view))
    if own := step.change:
        options = option_records(own.options, store)
        fields["change"] = ChangeRecord(own.loss, own.activation, options)
    if task := step.exercise:
        replies = tuple(ReplyRecord(**vars(reply)) for reply in task.replies)
        solution = task.solution and to_record(task.solution, store)
        fields["exercise"] = ExerciseRecord(
            **converted(vars(task), replies=replies, solution=solution)
        )
    return StepRecord(**fields)


def _step_from(record: StepRecord, fetch: Fetch) -> Step:
    fields = asdict(record)
    fields["scene"] = record.scene and from_record(record.scene, fetch)
    fields["view"] = View(**asdict(record.view)) if record.view else View()
    if own := record.change:
        loss_named(own.loss)
        activation_named(own.activation)
        fields["change"] = Change(own.loss, own.activation, options_from(own.options, fetch))
    if task := record.exercise:
        replies = tuple(Reply(**asdict(reply)) for reply in task.replies)
        solution = task.solution and from_record(task.solution, fetch)
        fields["exercise"] = Exercise(**converted(asdict(task), replies=replies, solution=solution))
    return Step(**fields)
