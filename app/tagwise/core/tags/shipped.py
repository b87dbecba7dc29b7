"""The tag blend that comes with Tagwise. `scripts/fit_blend.py` fits it, and credits the data."""

from functools import cache
from pathlib import Path

import numpy as np

from tagwise.core.blend.network import Blend
from tagwise.core.tags.signals import LAYOUT

WEIGHTS = Path(__file__).with_name("shipped.npz")


@cache
def shipped_blend() -> Blend:
    """It serves until a site's own fit beats it, and is where that fit starts. It ignores a signal that is newer."""
    with np.load(WEIGHTS, allow_pickle=False) as arrays:
        return Blend(**arrays).for_layout(LAYOUT)
