"""The live numbers of a step."""

from lossviz.files.built_in.presets import models_of, training_of
from lossviz.lessons.facts import Facts
from lossviz.scene.lesson import Step
from lossviz.ui.state.view_state import ViewState


def facts_of(state: ViewState, step: Step, follows_race: bool = False) -> Facts:
    """A race's numbers are those of its end, unless they follow it as it plays."""
    scene, race = state.document.scene, state.race
    return Facts(
        state.document.evaluation,
        step.cell or state.selected,
        training_of(scene),
        models_of(scene),
        race.outcome,
        (lambda: race.step) if follows_race else None,
    )
