"""The formula of a scene in LaTeX, following its activation and options."""

from lossviz.scene.scene import Scene


def formula(scene: Scene) -> str:
    loss = scene.loss_or_default
    activation = scene.activation_function
    tables = [scene.tables[key].values for key in scene.roles]
    # z is a logit and p a prediction; what a loss takes in place of either is called a.
    own = loss.active_roles[0].kind.symbol
    symbol = own if own in ("p", "z") else "a"
    if activation.name:
        symbol = "p" if symbol == activation.symbol == "p" else "a"
    left = "L_i" if loss.keeps_terms else "L"
    text = f"{left} = {loss.latex(tables, symbol)}"
    if activation.name:
        return rf"{text},\quad {symbol} = {activation.latex}"
    return rf"{text},\quad a = \ln p" if own == "ln p" else text
