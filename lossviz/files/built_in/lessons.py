"""The lessons that ship with lossviz, in the order of their file names."""

from dataclasses import replace
from importlib.resources import files

from lossviz.scene.lesson import Lesson
from lossviz.text.errors import InputError
from lossviz.text.message import Message


def lesson_names() -> list[str]:
    return [name.partition("-")[2] for name in _file_stems()]


def lesson_named(name: str) -> Lesson:
    """By its name, or its number from 1."""
    from lossviz.files.scenes.scene_file import decoded

    for number, stem in enumerate(_file_stems(), 1):
        if name in (str(number), own := stem.partition("-")[2]):
            lesson = decoded(
                (files("lossviz_resources") / "lessons" / f"{stem}.lossviz").read_bytes()
            )
            assert isinstance(lesson, Lesson)
            return replace(lesson, name=own)
    raise InputError(Message("There is no lesson {name!r}. --list-lessons names them.", name=name))


def _file_stems() -> list[str]:
    return sorted(
        each.name.partition(".")[0] for each in (files("lossviz_resources") / "lessons").iterdir()
    )
