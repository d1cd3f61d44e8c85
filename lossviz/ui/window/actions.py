"""Every menu item and shortcut, as records."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication, QKeySequence

from lossviz.files.built_in.examples import examples
from lossviz.files.report import Request
from lossviz.text import language
from lossviz.text.message import tr
from lossviz.ui.explore.code import copy_latex, copy_pytorch
from lossviz.ui.explore.scene_tables import add_column, add_row
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.settings import recent_files
from lossviz.ui.widgets.controls import button_text, tip_text
from lossviz.ui.window.commands import Commands
from lossviz.ui.window.language import chinese_fonts
from lossviz.ui.window.page_stack import PAGES

Key = QKeySequence.StandardKey
SEPARATOR = None
_KEY_CAPS = {"Right": "→", "Down": "↓ Page Down", "Left": "←", "Up": "↑ Page Up"}


class Action(NamedTuple):
    name: str
    text: str
    # None for a heading.
    run: Callable[[], object] | None
    keys: Sequence[str | Key] = ()
    is_enabled: Callable[[], bool] | None = None
    is_checked: Callable[[], bool] | None = None
    tip: Callable[[], str] | None = None
    # Its text on a button.
    short: str = ""
    # A text that is slow to find, and waits until the menu opens.
    late_text: Callable[[], str] | None = None


class Submenu(NamedTuple):
    text: str
    # Listed each time that it opens.
    items: Callable[[], list[Action]]


def menus(do: Commands) -> dict[str, list[Action | Submenu | None]]:
    pages, files, theme = do.pages, do.files, do.pages.theme
    other = "en" if language.code == "zh_CN" else "zh_CN"

    def on_state(act: Callable[[ViewState], object]) -> Callable[[], object]:
        return lambda: act(pages.active)

    def has_tables() -> bool:
        """Compare and Train do not show the tables that some commands act on."""
        return pages.name in ("explore", "lessons")

    def can_undo() -> bool:
        """A paused descent is not in the history yet, and can be undone all the same."""
        return pages.active.document.history.can_undo or bool(pages.active.document.gesture)

    def step_label(way: int) -> str:
        label = pages.active.document.history.next_labels()[way]
        return tip_text(label) if label else ""

    return {
        tr("&File"): [
            Action("open", tr("&Open…"), do.choose_and_open, [Key.Open]),
            Submenu(tr("Open &recent"), partial(_recent, do)),
            Action("restore", tr("Restore &unsaved work…"), do.restore),
            Action("save", tr("&Save"), files.save, [Key.Save]),
            Action("save_as", tr("Save &as…"), files.save_as, [Key.SaveAs, "Ctrl+Shift+S"]),
            Action("add_step", tr("Add this view to my &lesson"), do.add_step, ["Ctrl+L"]),
            SEPARATOR,
            Action("export_csv", tr("Export the &numbers…"), do.export_numbers, (), has_tables),
            Action("export", tr("&Export a picture…"), do.export_picture, ["Ctrl+E"]),
            SEPARATOR,
            Action("quit", tr("&Quit"), do.window.close, [Key.Quit, "Ctrl+Q"]),
        ],
        tr("&Edit"): [
            Action(
                "undo",
                tr("&Undo"),
                lambda: pages.active.document.undo(),
                [Key.Undo],
                can_undo,
                tip=partial(step_label, 0),
            ),
            Action(
                "redo",
                tr("&Redo"),
                lambda: pages.active.document.redo(),
                [Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z"],
                lambda: pages.active.document.history.can_redo,
                tip=partial(step_label, 1),
            ),
            Action(
                "reset",
                tr("Re&set"),
                pages.reset,
                ["Ctrl+R"],
                tip=lambda: tr("Go back to this page’s numbers as they were opened."),
            ),
            SEPARATOR,
            Action("cut", tr("Cu&t"), partial(do.on_focus, "cut"), [Key.Cut]),
            Action("copy", tr("&Copy"), partial(do.on_focus, "copy"), [Key.Copy]),
            Action("paste", tr("&Paste"), partial(do.on_focus, "paste"), [Key.Paste]),
            Action(
                "copy_pytorch",
                tr("Copy as P&yTorch"),
                on_state(copy_pytorch),
                ["Ctrl+Shift+C"],
                has_tables,
            ),
            Action(
                "copy_latex",
                tr("Copy as &LaTeX"),
                on_state(copy_latex),
                ["Ctrl+Shift+L"],
                has_tables,
            ),
            SEPARATOR,
            Action("add_row", tr("Add a row"), on_state(add_row), (), has_tables),
            Action("add_column", tr("Add a column"), on_state(add_column), (), has_tables),
            Action(
                "cell_menu",
                tr("More for this cell…"),
                partial(do.on_focus, "show_menu"),
                ["Shift+F10"],
            ),
        ],
        tr("E&xamples"): [*_examples(do)],
        tr("&View"): [
            *(
                Action(name, str(title), partial(pages.turn_to, name), [f"Ctrl+{number}"])
                for number, (name, title) in enumerate(PAGES.items(), 1)
            ),
            SEPARATOR,
            Action(
                "dark",
                tr("&Dark theme"),
                lambda: theme.set_dark(not theme.dark),
                ["Ctrl+D"],
                is_checked=lambda: theme.dark,
            ),
            Action(
                "larger",
                tr("&Larger text"),
                partial(theme.step_text_scale, 1),
                [Key.ZoomIn, "Ctrl+="],
                short="A+",
            ),
            Action(
                "smaller",
                tr("&Smaller text"),
                partial(theme.step_text_scale, -1),
                [Key.ZoomOut],
                short="A−",
            ),
            Action(
                "usual_size", tr("&Usual text size"), partial(theme.set_text_scale, 1.0), ["Ctrl+0"]
            ),
            Action(
                "language",
                "English",
                partial(do.switch_language, other),
                late_text=partial(_language_name, other),
            ),
            SEPARATOR,
            Action("refit", tr("&Fit the plots"), on_state(ViewState.refit), ["Ctrl+F"]),
            Action(
                "hide",
                tr("&Hide the results"),
                do.toggle_hiding,
                ["Ctrl+Shift+H"],
                is_checked=lambda: pages.active.is_hidden,
            ),
            Action(
                "reveal",
                tr("Reveal a step of the &working"),
                on_state(ViewState.reveal_step),
                ["Ctrl+Shift+W"],
            ),
            Action(
                "present",
                tr("&Present"),
                do.presenter.start,
                ["F5", "Shift+F5"],
                tip=lambda: tr("Full screen, for a projector. K lists the keys, and Esc leaves."),
            ),
            Submenu(tr("Present &on"), partial(_displays, do)),
        ],
        tr("&Help"): [
            Action("tips", tr("&Mouse and keys"), do.show_tips, [Key.HelpContents]),
            Action("about", tr("&About lossviz"), do.show_about),
        ],
    }


def presenter_keys(do: Commands) -> list[Action]:
    """They are in no menu. Those with a text are in the list that K shows."""
    pages, presenter = do.pages, do.presenter
    forward, back = partial(presenter.turn, 1), partial(presenter.turn, -1)

    def key(name: str, text: str, run: Callable[[], object], *keys: str) -> Action:
        return Action(name, text, run, keys, lambda: pages.theme.presenting)

    def has_steps() -> bool:
        """Elsewhere Page Down scrolls a table as usual."""
        return pages.theme.presenting or pages.name == "lessons"

    listed = [
        key("next", tr("The next step, or view"), forward, "Right", "Down"),
        key("previous", tr("The previous step, or view"), back, "Left", "Up"),
        key("hide_key", tr("Hide or show the results"), do.toggle_hiding, "H"),
        key(
            "reveal_key",
            tr("Reveal the working, one step at a time"),
            lambda: pages.active.reveal_step(),
            "W",
        ),
        key(
            "enlarge",
            tr("Fill the screen with the panel under the mouse"),
            lambda: pages.current.toggle_enlarged(),
            "Z",
        ),
        key("pointer", tr("A large pointer"), presenter.toggle_pointer, "P"),
        key("blank", tr("Blank the screen"), partial(presenter.toggle_cover, "blank"), "B", "."),
        key(
            "keys",
            tr("This list"),
            lambda: presenter.toggle_cover("keys", _key_list(listed)),
            "K",
            "?",
        ),
    ]
    return [
        *listed,
        Action("page_down", "", forward, ["PgDown"], has_steps),
        Action("page_up", "", back, ["PgUp"], has_steps),
        Action("full_screen", "", presenter.toggle, [Key.FullScreen]),
    ]


def _key_list(actions: list[Action]) -> str:
    meanings = {" ".join(_KEY_CAPS.get(k, k) for k in map(str, a.keys)): a.text for a in actions}
    meanings[f"Ctrl+1 … {len(PAGES)}"] = tr("Explore, Compare, Train, Lessons")
    meanings["Esc"] = tr("Cancel an edit, and then leave")
    rows = "".join(
        f"<tr><td align=right><b>{keys}</b></td><td>{meaning}</td></tr>"
        for keys, meaning in meanings.items()
    )
    return f"<h2 align=center>{tr('Keys')}</h2><table align=center cellpadding=8>{rows}</table>"


def _examples(do: Commands) -> Iterator[Action | None]:
    yield Action("own_example", tr("The chosen loss’s own example"), do.open_example)
    group = ""
    for name, example in examples().items():
        if group != (group := str(example.group)):
            yield from (SEPARATOR, Action("group", button_text(group), None))
        title = "    " + button_text(example.title)
        yield Action(f"example_{name}", title, partial(do.open_example, example.scene))


def _recent(do: Commands) -> list[Action]:
    return [
        Action("recent", button_text(path), partial(do.open_request, Request(path)))
        for path in recent_files()
    ] or [Action("recent", tr("No files yet"), None)]


def _displays(do: Commands) -> list[Action]:
    actions = []
    for number, screen in enumerate(QGuiApplication.screens(), 1):
        title = f"{number}: {screen.name()}  {screen.size().width()} × {screen.size().height()}"
        present = partial(do.presenter.present_on, screen.name())
        actions.append(Action("display", button_text(title), present))
    return actions


def _language_name(code: str) -> str:
    """Each is written in its own language, for someone who cannot read the other."""
    return "English" if code == "en" else "简体中文" if chinese_fonts() else "Chinese"
