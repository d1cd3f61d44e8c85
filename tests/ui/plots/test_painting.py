import numpy as np

from lossviz.ui.plots import painting


def test_a_gentle_corner_is_not_smoothed_away():
    xs = np.linspace(0, 800, 400)
    points = np.stack([xs, (xs - 400).clip(-130, 130) / 9], axis=1)
    kept = painting._simplified(points)
    assert np.abs(np.interp(xs, *kept.T) - points[:, 1]).max() < 0.5
