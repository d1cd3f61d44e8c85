from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.files.scenes.scene_file import save_file
from lossviz.scene.lesson import Lesson, Step
from lossviz.ui.lessons.panel_registry import PANELS

# Saved lessons use these names, so none may go.
FORMAT_1 = """value setup tables gradient options landscape surface triangle curves bars working
chain_rule losses models standings run fit network learning terrains playback"""


def test_every_name_in_use_is_registered(app):
    used = set(FORMAT_1.split())
    for name in lesson_names():
        used |= {panel for step in lesson_named(name).steps for panel in step.panels}
    for page in ("explore", "compare", "train"):
        app.trigger(page)
        used |= {panel for view in app.window.pages.current.views() for panel in view}
    assert used <= set(PANELS)


def test_a_lesson_with_an_unknown_panel_is_refused_by_name(app, qtbot, tmp_path):
    step = Step("", ("tables", "hologram"), app.document.scene)
    save_file(Lesson("Later", (step,)), path := tmp_path / "later.lossviz")
    app.window.open(path)
    qtbot.waitUntil(lambda: "“hologram”" in app.status)
    assert app.window.pages.name == "explore"


def test_enlarging_a_bar_enlarges_a_panel_that_can_grow(app):
    step = Step("", ("value", "curves"), app.document.scene)
    app.window.pages.play(Lesson("Own", (step,)))
    host = app.window.pages.current.host
    host.toggle_enlarged(app["loss_value"])
    assert host.enlarged.accessibleName() == "Curves"
