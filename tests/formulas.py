"""`python -m tests.formulas` sets the usual formulas, for the window to find ready."""

from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lossviz.analysis.evaluation.switching import switch_example
from lossviz.analysis.explain.formula import coloured, formula
from lossviz.files.built_in.examples import examples
from lossviz.lessons.templates import filled
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from lossviz.ui.lessons.prose import MATHS
from lossviz.ui.widgets.maths import INKS, set_afresh, stored_name
from tests.lessons.course import PLACES, seen
from tests.messages import RESOURCES


def usual_formulas():
    """Of each example, as any other loss would show it; and of the lessons. With whether inline."""
    scenes = [example_scene(name, loss.example) for name, loss in LOSSES.items()]
    scenes += [each.scene for each in examples().values()]
    scenes += [switch_example(scene, name) for scene in scenes for name in LOSSES]
    scenes = [replace(scene, options={}) for scene in scenes] + scenes[
        : len(LOSSES) + len(examples())
    ]
    found = {(coloured(formula(scene), *INKS[1:]), False) for scene in scenes}
    for step in (seen(*place) for place in PLACES):
        words = f"{step.step.caption} {step.step.exercise and step.step.exercise.explanation}"
        found |= {(filled(maths, step.facts), True) for maths in MATHS.findall(words)}
    return sorted(found)


if __name__ == "__main__":
    with ZipFile(RESOURCES / "formulas.zip", "w") as archive:
        for each in usual_formulas():
            archive.writestr(ZipInfo(stored_name(*each)), set_afresh(*each), ZIP_DEFLATED)
