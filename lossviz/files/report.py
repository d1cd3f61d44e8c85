"""What the command makes of a file with nobody to ask, and the text of `--report`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.switching import switch_loss
from lossviz.analysis.explain.summary import as_lines, summary
from lossviz.files import SUFFIX
from lossviz.files.guess.choosing import Guess, guess
from lossviz.files.guess.naming import block_named, option_for
from lossviz.files.guess.pairing import Pairing
from lossviz.files.guess.reshaping import prepared
from lossviz.files.tables.reading import sheets_in_file
from lossviz.files.tables.sheet import AmbiguousError, Sheet
from lossviz.scene.lesson import Lesson
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.headers import listed
from lossviz.text.message import Message


@dataclass(frozen=True)
class Request:
    """A file, and what the command's options say about it."""

    path: Path
    predictions: str | None = None
    targets: str | None = None
    loss: str | None = None
    # Those that the loss's name implies, by their keys.
    options: Mapping[str, object] = field(default_factory=dict)

    def with_options(self, scene: Scene) -> Scene:
        is_own = self.options and scene.loss == self.loss
        return (
            replace(scene, options={**scene.options, **self.options}).as_origin()
            if is_own
            else scene
        )

    @property
    def is_scene(self) -> bool:
        return self.path.suffix.lower() == SUFFIX

    def guess(self, sheets: Sequence[Sheet]) -> Guess:
        predictions, targets = (
            block_named(sheets, name) if name else None for name in (self.predictions, self.targets)
        )
        if predictions and targets and predictions.overlaps(targets):
            raise InputError(Message("A column cannot be both a prediction and a target."))
        found = guess(sheets, predictions, targets)
        # Where the names leave only the loss in doubt, the option settles it.
        is_settled = self.loss and len(found.pairings) == 1 and found.pairings[0].is_named
        return Guess(found.pairings) if is_settled else found


def content_of(request: Request) -> Scene | Lesson:
    """The one scene or lesson that a request stands for."""
    if request.is_scene:
        from lossviz.files.scenes.scene_file import open_file

        content = open_file(request.path)
        if isinstance(content, Lesson) or not request.loss:
            return content
        return request.with_options(switch_loss(content, request.loss).as_origin())
    sheets, models = _models(request)
    if len(models) > 1:
        raise _refusal(request, sheets, Guess(models, Message("It holds several models.")))
    return request.with_options(models[0].scene(request.loss))


def report(request: Request) -> str:
    if request.is_scene:
        if isinstance(scene := content_of(request), Lesson):
            raise InputError(Message("A lesson has no one loss to report. Open it, or export it."))
        return "\n".join([request.path.name, *_results(scene)])
    sheets, models = _models(request)
    lines = [request.path.name, *map(str, remarks(sheets, models))]
    for model in models:
        scene = request.with_options(model.scene(request.loss))
        results = _results(scene, model.predictions.title, model.targets.title)
        lines += ["", *map(str, model.remarks), *results]
    return "\n".join(lines)


def remarks(sheets: Sequence[Sheet], models: Sequence[Pairing]) -> list[Message]:
    """What is in the file and has no part in the loss."""
    blocks = [block for model in models for block in (model.predictions, model.targets)]
    blocks += filter(None, (model.name_column for model in models))
    unused: list[str] = []
    for sheet in sheets:
        used = {column for block in blocks if block.sheet is sheet for column in block.columns}
        names = map(sheet.title, range(sheet.width))
        is_passed_over = sheet.name and not used and (blocks or sheet.axes is not None)
        left = [name for column, name in enumerate(names) if name and column not in used]
        unused += [sheet.name] if is_passed_over else left
    shown = listed(list(dict.fromkeys(unused)))
    said = list({str(remark): remark for sheet in sheets for remark in sheet.remarks}.values())
    return [*said, Message("These are not used: {names}.", names=shown)] if unused else said


def _models(request: Request) -> tuple[list[Sheet], list[Pairing]]:
    try:
        sheets = prepared(sheets_in_file(request.path, asks_freely=True))
    except AmbiguousError as doubt:
        readings = "".join(f"\n  {reading}" for reading in doubt.readings)
        message = Message("{question} The window asks which is right:{readings}")
        raise InputError(message.filled(question=doubt, readings=readings)) from None
    found = request.guess(sheets)
    if found.question:
        raise _refusal(request, sheets, found)
    return sheets, found.pairings


def _refusal(request: Request, sheets: Sequence[Sheet], found: Guess) -> InputError:
    readings = "".join(
        f"\n  --predictions {option_for(each.predictions, sheets)}"
        f" --targets {option_for(each.targets, sheets)} --loss {request.loss or each.loss}"
        for each in found.pairings
    )
    message = Message("{name}: {question} Choose one of these:{readings}", readings=readings)
    if not readings:
        message = Message(
            "{name}: {question} Name them with --predictions and --targets. {unused}",
            unused=" ".join(map(str, remarks(sheets, []))),
        )
    return InputError(message.filled(name=request.path.name, question=found.question))


def _results(scene: Scene, *sources: str) -> list[str]:
    return as_lines(summary(Evaluation(scene), sources))
