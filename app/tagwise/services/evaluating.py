"""Measuring quality on the stored posts. Nothing is written to the database."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.library.vectors import ITEM, POST
from tagwise.core.numeric.arrays import Array
from tagwise.core.text.embeddings import NO_VECTOR, Vector
from tagwise.core.text.passages import Page
from tagwise.errors import Invalid
from tagwise.evaluation.protocols import Protocol
from tagwise.evaluation.report import render_report
from tagwise.evaluation.results import Evaluation
from tagwise.evaluation.run import evaluate
from tagwise.evaluation.site import Progress, Site
from tagwise.services.jobs.cluster import open_runner
from tagwise.services.loading import load_library
from tagwise.services.meaning import embedding
from tagwise.services.meaning.encoder import Encoder
from tagwise.services.meaning.finding import find_encoder
from tagwise.settings import Settings
from tagwise.storage import vectors as storage
from tagwise.storage.database import Database


def evaluate_stored(
    db: Database, settings: Settings, progress: Progress, protocols: Collection[Protocol] = (), user: str | None = None
) -> Evaluation:
    progress("Reading posts", 0.0)
    library = load_library(db)
    texts = _Texts(db, library, settings.encoder, progress)
    with open_runner(settings.dask_scheduler) as run:
        options = settings.training_options()
        site = Site(library, texts.pages_of, options, progress, run, texts.encode, texts.library_of, texts.vector_of)
        evaluation = evaluate(site, protocols, user)
    if texts.encoder is None:
        evaluation.notes.append("There is no encoder, so these figures come from words alone.")
    return evaluation


@dataclass
class _Texts:
    """Stored vectors are used, and the missing ones are made but not kept."""

    db: Database
    library: Library
    encoder_name: str
    progress: Progress
    _known: dict[int, bytes] = field(default_factory=dict)

    @property
    def encoder(self) -> Encoder | None:
        return find_encoder(self.encoder_name)

    def pages_of(self, posts: Array) -> list[Page]:
        library = self.library
        items = library.posts.item[posts].tolist()
        with self.db.snapshot() as connection:
            own, listed = (
                storage.read_pages(connection, POST, posts.tolist()),
                storage.read_pages(connection, ITEM, items),
            )
        names = library.items.addresses.many(library.posts.address[posts])
        pages = (
            (own.get(post, Page(None)), listed.get(item, Page(None)))
            for post, item in zip(posts.tolist(), items, strict=True)
        )
        return [Page(a.title or b.title, name, a.text or b.text) for (a, b), name in zip(pages, names, strict=True)]

    def encode(self) -> None:
        library = self.library
        if library.vectors.width or not (encoder := self.encoder):
            return
        embedding.load_vectors(self.db, library, encoder)
        chunks = [library.vectors.waiting(*chunk) for chunk in embedding.backlog(library.vectors)]
        for done, wanted in enumerate(chunks):
            self.progress("Encoding texts", done / len(chunks))
            sources = embedding.read_sources(self.db, encoder, wanted, embedding.tag_pages(library, wanted))
            library.vectors.supply(
                *embedding.make(encoder, wanted, sources._replace(known=sources.known | self._known))
            )

    def library_of(self, posts: Sequence[LiteralPost]) -> Library:
        if not (encoder := self.encoder):
            return library_of(posts)
        pages = [Page(post.title, post.item, post.text) for post in posts if post.title or post.text]
        with self.db.snapshot() as connection:
            self._known |= storage.find_vectors(connection, encoder.identity, [page.digest for page in pages])
        for done, page in enumerate(pages):
            self.progress("Encoding texts", done / len(pages))
            self.vector_of(page)
        return embedding.embedded_library(encoder, posts, known=self._known)

    def vector_of(self, page: Page) -> Vector:
        if not (page.title or page.text) or not (encoder := self.encoder):
            return NO_VECTOR
        if (digest := page.digest) not in self._known:
            self._known[digest] = encoder.encode(page.passage).tobytes()
        return np.frombuffer(self._known[digest], np.int8).copy()


def check_report_path(path: Path) -> None:
    """Refuse before the long work starts. The ending keeps a slip from overwriting a database or a data file."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise Invalid(f"{path} must end in .html", "--report")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Invalid(f"{path} cannot be written. Name a file in a folder that exists and is writable.", "--report")


def write_report(evaluation: Evaluation, path: Path) -> None:
    page = render_report(evaluation)
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise Invalid(f"{path} cannot be written: {error.strerror}", "--report") from error
