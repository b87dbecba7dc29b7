"""Measuring quality on the stored posts. Nothing is written to the database."""

import os
from pathlib import Path

from tagwise.errors import Invalid
from tagwise.evaluation.results import Evaluation
from tagwise.evaluation.run import Progress, evaluate
from tagwise.services.jobs.cluster import open_runner
from tagwise.services.loading import load_library
from tagwise.settings import Settings
from tagwise.storage.database import Database


def evaluate_stored(db: Database, settings: Settings, progress: Progress) -> Evaluation:
    progress("Reading posts", 0.0)
    library = load_library(db)
    with open_runner(settings.dask_scheduler) as run:
        return evaluate(library, settings.training_options(), progress, run)


def check_report_path(path: Path) -> None:
    """Refuse before the long work starts. The ending keeps a slip from overwriting a database or a data file."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise Invalid(f"{path} must end in .html", "--report")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Invalid(f"{path} cannot be written. Name a file in a folder that exists and is writable.", "--report")


def write_report(evaluation: Evaluation, path: Path) -> None:
    from tagwise.evaluation.report import render_report  # The plotting library is slow to load.

    page = render_report(evaluation)
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise Invalid(f"{path} cannot be written: {error.strerror}", "--report") from error
