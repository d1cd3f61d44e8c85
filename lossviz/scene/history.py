"""The steps that can be undone and redone, within a bound on the memory that they hold."""

from collections import Counter, deque
from itertools import count
from typing import NamedTuple

from lossviz.scene.patch import Memory, Patch, memory_of
from lossviz.scene.scene import Scene
from lossviz.text.message import Message

MOST_BYTES, MOST_STEPS = 200_000_000, 2_000
# A step that is looked for later has a `Message`, which outlasts a change of language.
Label = str | Message


class _Edit(NamedTuple):
    label: Label
    back: Patch
    forth: Patch
    # The history's position before and after it.
    start: int
    end: int
    memory: Memory


class History:
    """Beyond `most_bytes` or `MOST_STEPS`, the oldest steps are forgotten, but never the last."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._done: deque[_Edit] = deque()
        self._undone: list[_Edit] = []
        # Names the last step that was done. It only falls with an undo, and no two steps share one.
        self.position = 0
        self._positions = count(1)
        self._holders: Counter[int] = Counter()
        self._bytes = 0

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def next_labels(self) -> tuple[Label, Label]:
        """What Undo and Redo would act on."""
        return (
            self._done[-1].label if self._done else "",
            self._undone[-1].label if self._undone else "",
        )

    def count(self) -> int:
        return len(self._done) + len(self._undone)

    def record(self, label: Label, before: Scene, after: Scene) -> None:
        while self._undone:
            self._forget(self._undone.pop())
        back, forth = Patch(after, before), Patch(before, after)
        memory = back.memory() | forth.memory()
        start, self.position = self.position, next(self._positions)
        self._done.append(_Edit(label, back, forth, start, self.position, memory))
        self._bytes += sum(size for key, size in memory.items() if key not in self._holders)
        self._holders.update(memory.keys())
        if len(self._done) > MOST_STEPS:
            self._forget(self._done.popleft())
        in_use = memory_of(after)
        while len(self._done) > 1 and self._bytes_beside(in_use) > self._most_bytes:
            self._forget(self._done.popleft())

    def undo(self, scene: Scene) -> Scene:
        self._undone.append(step := self._done.pop())
        self.position = step.start
        return step.back.applied_to(scene)

    def redo(self, scene: Scene) -> Scene:
        self._done.append(step := self._undone.pop())
        self.position = step.end
        return step.forth.applied_to(scene)

    def _bytes_beside(self, in_use: Memory) -> int:
        """What the open scene holds too would not be freed by forgetting a step."""
        return self._bytes - sum(size for key, size in in_use.items() if key in self._holders)

    def _forget(self, step: _Edit) -> None:
        for key, size in step.memory.items():
            self._holders[key] -= 1
            if not self._holders[key]:
                del self._holders[key]
                self._bytes -= size
