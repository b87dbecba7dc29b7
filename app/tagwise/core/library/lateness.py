"""How much each post counts towards what is current on a site."""

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.numeric.arrays import Floats


def lateness_of(corpus: Corpus) -> Floats:
    """A weight for each post that fades over a tenth of them. It goes by order, so a wrong date cannot upset it."""
    later = len(corpus) - corpus.time.searchsorted(corpus.time, "right")
    return np.exp(-10 * later / max(len(corpus), 1)).astype(np.float32)
