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
from lossviz.ui.explore.size_bar import add_column, add_row
from lossviz.ui.state.document import Document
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


Item = Action | Submenu | None


def menus(do: Commands) -> dict[str, list[Item]]:
    return {
        tr("&File"): [
            Action("new", tr("&New…"), do.ask_for_new, [Key.New]),
            Action("open", tr("&Open…"), do.choose_and_open, [Key.Open]),
            Submenu(tr("Open &recent"), partial(_recent, do)),
            Action("restore", tr("Restore &unsaved work…"), do.restore),
            Action("save", tr("&Save"), do.save, [Key.Save]),
            Action("save_as", tr("Save &as…"), do.save_as, [Key.SaveAs, "Ctrl+Shift+S"]),
            Action(
                "add_step", tr("Add this view to my &lesson"), do.add_step, ["Ctrl+L"], do.has_view
            ),
            SEPARATOR,
            Action("export_csv", tr("Export the &numbers…"), do.export_numbers, (), do.has_tables),
            Action("export", tr("&Export a picture…"), do.export_picture, ["Ctrl+E"], do.has_view),
            SEPARATOR,
            Action("quit", tr("&Quit"), do.window.close, [Key.Quit, "Ctrl+Q"]),
        ],
        tr("&Edit"): _edit_menu(do),
        tr("E&xamples"): [*_examples(do)],
        tr("&View"): _view_menu(do),
        tr("&Help"): [
            Action("tips", tr("&Mouse and keys"), do.show_tips, [Key.HelpContents]),
            Action("about", tr("&About lossviz"), do.show_about),
        ],
    }


def _edit_menu(do: Commands) -> list[Item]:
    undo, redo = (do.on_document(act) for act in (Document.undo, Document.redo))
    can_undo, can_redo = do.on_document(_can_undo), do.on_document(lambda d: d.history.can_redo)
    undone, redone = (do.on_document(partial(_step_label, way)) for way in (0, 1))
    as_code, as_latex = do.on_state(copy_pytorch), do.on_state(copy_latex)
    reset_tip = partial(str, tr("Go back to this page’s numbers as they were opened."))
    redo_keys = Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z"
    return [
        Action("undo", tr("&Undo"), undo, [Key.Undo], can_undo, tip=undone),
        Action("redo", tr("&Redo"), redo, redo_keys, can_redo, tip=redone),
        Action("reset", tr("Re&set"), do.pages.reset, ["Ctrl+R"], tip=reset_tip),
        SEPARATOR,
        Action("cut", tr("Cu&t"), do.on_focus("cut"), [Key.Cut]),
        Action("copy", tr("&Copy"), do.on_focus("copy"), [Key.Copy]),
        Action("paste", tr("&Paste"), do.on_focus("paste"), [Key.Paste]),
        Action("copy_pytorch", tr("Copy as P&yTorch"), as_code, ["Ctrl+Shift+C"], do.has_tables),
        Action("copy_latex", tr("Copy as &LaTeX"), as_latex, ["Ctrl+Shift+L"], do.has_tables),
        SEPARATOR,
        Action("add_row", tr("Add a row"), do.on_state(add_row), (), do.has_tables),
        Action("add_column", tr("Add a column"), do.on_state(add_column), (), do.has_tables),
        Action("cell_menu", tr("More for this cell…"), do.on_focus("show_menu"), ["Shift+F10"]),
    ]


def _view_menu(do: Commands) -> list[Item]:
    theme, other = do.pages.theme, "en" if language.code == "zh_CN" else "zh_CN"
    larger, smaller = (partial(theme.step_text_scale, way) for way in (1, -1))
    usual, switch = partial(theme.set_text_scale, 1.0), partial(do.switch_language, other)
    hide, reveal = do.on_state(ViewState.toggle_hiding), do.on_state(ViewState.reveal_step)
    is_dark, is_hidden = (lambda: theme.dark), (lambda: do.pages.active.is_hidden)
    tip = partial(str, tr("Full screen, for a projector. K lists the keys, and Esc leaves."))
    return [
        *(
            Action(name, str(title), partial(do.pages.turn_to, name), [f"Ctrl+{number}"])
            for number, (name, title) in enumerate(PAGES.items(), 1)
        ),
        SEPARATOR,
        Action("dark", tr("&Dark theme"), theme.toggle_dark, ["Ctrl+D"], is_checked=is_dark),
        Action("larger", tr("&Larger text"), larger, [Key.ZoomIn, "Ctrl+="], short="A+"),
        Action("smaller", tr("&Smaller text"), smaller, [Key.ZoomOut], short="A−"),
        Action("usual_size", tr("&Usual text size"), usual, ["Ctrl+0"]),
        Action("language", "English", switch, late_text=partial(_language_name, other)),
        SEPARATOR,
        Action("refit", tr("&Fit the plots"), do.on_state(ViewState.refit), ["Ctrl+F"]),
        Action("hide", tr("&Hide the results"), hide, ["Ctrl+Shift+H"], is_checked=is_hidden),
        Action("reveal", tr("Reveal a step of the &working"), reveal, ["Ctrl+Shift+W"]),
        Action(
            "full_page",
            tr("Open the step as a p&age"),
            do.pages.toggle_full_page,
            ["F9"],
            lambda: do.pages.name == "lessons" and do.has_view(),
        ),
        Action("present", tr("&Present"), do.presenter.start, ["F5", "Shift+F5"], tip=tip),
        Submenu(tr("Present &on"), partial(_displays, do)),
    ]


def presenter_keys(do: Commands) -> list[Action]:
    """They are in no menu. Those with a text are in the list that K shows."""
    pages, presenter, cover = do.pages, do.presenter, do.presenter.toggle_cover
    forward, back = partial(presenter.turn, 1), partial(presenter.turn, -1)
    hide, reveal = do.on_state(ViewState.toggle_hiding), do.on_state(ViewState.reveal_step)

    def key(text: str, run: Callable[[], object], *keys: str) -> Action:
        return Action(f"key_{keys[0]}", text, run, keys, lambda: pages.theme.presenting)

    def has_steps() -> bool:
        """Elsewhere Page Down scrolls a table as usual."""
        return pages.theme.presenting or (pages.name == "lessons" and not pages.shows_full_page)

    listed = [
        key(tr("The next step, or view"), forward, "Right", "Down"),
        key(tr("The previous step, or view"), back, "Left", "Up"),
        key(tr("Open the step as a page, and come back"), pages.toggle_full_page, "O"),
        key(tr("Hide or show the results"), hide, "H"),
        key(tr("Reveal the working, one step at a time"), reveal, "W"),
        key(tr("Fill the screen with the panel under the mouse"), presenter.toggle_enlarged, "Z"),
        key(tr("A large pointer"), presenter.toggle_pointer, "P"),
        key(tr("Blank the screen"), partial(cover, "blank"), "B", "."),
        key(tr("This list"), lambda: cover("keys", _key_list(listed)), "K", "?"),
    ]
    return [
        *listed,
        Action("page_down", "", forward, ["PgDown"], has_steps),
        Action("page_up", "", back, ["PgUp"], has_steps),
        Action("full_screen", "", presenter.toggle, [Key.FullScreen]),
    ]


def _can_undo(document: Document) -> bool:
    """A paused descent is not in the history yet, and can be undone all the same."""
    return document.history.can_undo or document.gesture is not None


def _step_label(way: int, document: Document) -> str:
    return tip_text(label) if (label := document.history.next_labels()[way]) else ""


def _key_list(actions: list[Action]) -> str:
    meanings = {" ".join(_KEY_CAPS.get(k, k) for k in map(str, a.keys)): a.text for a in actions}
    first = QKeySequence("Ctrl+1").toString(QKeySequence.SequenceFormat.NativeText)
    meanings[f"{first} … {len(PAGES)}"] = tr("Explore, Compare, Train, Lessons, Diagnose")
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
