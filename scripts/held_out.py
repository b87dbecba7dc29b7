"""Runs a `tagwise` command with weights that were fitted without one data set, in place of the shipped ones.

    python -m scripts.held_out OUT NAME evaluate --protocol library

OUT is the folder that `--held-out` named to `fit_blend` and `fit_new_tags`, and NAME that of the set's own folder.
"""

import sys
from pathlib import Path

from tagwise.cli.main import main as tagwise
from tagwise.core.tags import shipped
from tagwise.core.tags.new import model


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    folder, name = Path(sys.argv.pop(1)), sys.argv.pop(1)
    shipped.WEIGHTS, model.WEIGHTS = folder / f"without-{name}.npz", folder / f"new-tags-without-{name}.npz"
    for weights in shipped.WEIGHTS, model.WEIGHTS:
        if not weights.is_file():
            sys.exit(f"There is no file {weights}.")
    tagwise()


if __name__ == "__main__":
    main()
