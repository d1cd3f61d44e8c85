"""The lessons that ship with lossviz, in the order of their file names."""

from dataclasses import replace
from importlib.resources import files
from importlib.resources.abc import Traversable

from lossviz.scene.lesson import Lesson
from lossviz.text.errors import InputError
from lossviz.text.message import Message


def lesson_names() -> list[str]:
    return list(_files_by_name())


def lesson_named(name: str) -> Lesson:
    """By its name, or its number from 1."""
    from lossviz.files.scenes.scene_file import decoded

    for number, (own, file) in enumerate(_files_by_name().items(), 1):
        if name in (str(number), own):
            lesson = decoded(file.read_bytes())
            assert isinstance(lesson, Lesson)
            return replace(lesson, name=own)
    raise InputError(Message("There is no lesson {name!r}. --list-lessons names them.", name=name))


def _files_by_name() -> dict[str, Traversable]:
    found = sorted((files("lossviz_resources") / "lessons").iterdir(), key=lambda file: file.name)
    return {file.name.partition(".")[0].partition("-")[2]: file for file in found}
