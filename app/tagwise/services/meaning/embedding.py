"""Giving a library its vectors: the stored ones, and new ones for the texts that have none."""

import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.library.meanings import await_vectors
from tagwise.core.library.vectors import ITEM, KINDS, POST, TAG, Vectors, Wanted
from tagwise.core.numeric.arrays import Array, Ints, Longs
from tagwise.core.numeric.shards import usable_cores
from tagwise.core.text.passages import Page
from tagwise.services.meaning.encoder import Encoder
from tagwise.storage import vectors as storage
from tagwise.storage.database import Database
from tagwise.storage.revisions import read_state, writing
from tagwise.storage.vectors import Stored

CHUNK = 128
"""How many texts are read, encoded and stored together."""
_SHUFFLED_CHUNKS = 16
_LOADED_AT_ONCE = 2000
_MOST_THREADS = 8


class Made(NamedTuple):
    """What `Vectors.supply` takes."""

    wanted: Wanted
    digests: Longs
    values: Array

    def stored(self) -> list[Stored]:
        rows = zip(self.wanted.ids.tolist(), self.digests.tolist(), self.values, strict=True)
        return [Stored(id, digest, vector.tobytes()) for id, digest, vector in rows if digest >= 0]


class Sources(NamedTuple):
    """What vectors are made from: pages by subject, and vectors by digest that need no encoding."""

    pages: Mapping[int, Page]
    known: dict[int, bytes]
    stored: Collection[int] = ()
    """The subjects whose vector is in the database already."""
    revision: int = 0


def tag_pages(library: Library, wanted: Wanted) -> dict[int, Page] | None:
    """A tag's words are the library's to give. Those of posts and items are in the database alone."""
    return {tag: library.tag_page(tag) for tag in wanted.ids.tolist()} if wanted.kind == TAG else None


def read_sources(db: Database, encoder: Encoder, wanted: Wanted, pages: Mapping[int, Page] | None) -> Sources:
    with db.snapshot() as connection:
        if pages is None:
            pages = storage.read_pages(connection, wanted.kind, wanted.ids.tolist())
        digests = {id: page.digest for id, page in pages.items()}
        known = storage.find_vectors(connection, encoder.identity, digests.values())
        rows = storage.read_vectors(connection, encoder.identity, wanted.kind, digests) if known else []
        stored = {row.subject for row in rows if row.digest == digests[row.subject]}
        return Sources(pages, known, stored, read_state(connection).revision)


def make(encoder: Encoder, wanted: Wanted, sources: Sources) -> Made:
    """What it has to encode is added to `sources.known`."""
    digests, values = np.full(len(wanted.ids), -1, np.int64), np.zeros((len(wanted.ids), encoder.width), np.int8)
    for at, id in enumerate(wanted.ids.tolist()):
        if page := sources.pages.get(id):
            digest = digests[at] = page.digest
            if digest not in sources.known:
                sources.known[digest] = encoder.encode(page.passage).tobytes()
            values[at] = np.frombuffer(sources.known[digest], np.int8)
    return Made(wanted, digests, values)


def save(db: Database, encoder: Encoder, made: Mapping[int, Sequence[Stored]], patient: bool = False) -> None:
    """Store vectors of each kind."""
    if any(made.values()):
        with writing(db, patient=patient) as write:
            for kind, rows in made.items():
                storage.save_vectors(write, encoder.identity, kind, rows)


def backlog(vectors: Vectors) -> Iterator[tuple[int, Ints]]:
    """The kinds and ids that are waiting, in chunks, roughly the newest first.

    Each process takes them in an order of its own, and so finds stored those that another has reached.
    """
    for kind in TAG, POST, ITEM:
        ids = vectors.waiting(kind).ids
        starts = range(0, len(ids), CHUNK)
        for start in sorted(starts, key=lambda start: start / CHUNK + random.random() * _SHUFFLED_CHUNKS):
            yield kind, ids[start : start + CHUNK]


def load_vectors(db: Database, library: Library, encoder: Encoder | None) -> None:
    """Give a newly loaded library the vectors that this encoder has stored. Its other texts are left waiting."""
    if encoder is None:
        return
    vectors = await_vectors(library, encoder.width, encoder.spread)
    vectors.reserve(vectors.count_waiting())
    with db.snapshot() as connection:
        for kind in KINDS:
            ids = vectors.waiting(kind).ids[::-1]
            for start in range(0, len(ids), _LOADED_AT_ONCE):
                part = ids[start : start + _LOADED_AT_ONCE].tolist()
                rows = storage.read_vectors(connection, encoder.identity, kind, part)
                rows = [row for row in rows if kind != TAG or row.digest == library.tag_page(row.subject).digest]
                values = np.frombuffer(b"".join(row.vector for row in rows), np.int8).reshape(-1, encoder.width)
                wanted = vectors.waiting(kind, [row.subject for row in rows])
                vectors.supply(wanted, np.array([row.digest for row in rows], np.int64), values)


def embed_stored(
    db: Database, library: Library, encoder: Encoder | None, progress: Callable[[str, float], None] | None = None
) -> None:
    """Give a newly loaded library all its vectors, encoding on every core and storing those that are missing."""
    load_vectors(db, library, encoder)
    if encoder is None:
        return
    vectors = library.vectors
    chunks = [vectors.waiting(*chunk) for chunk in backlog(vectors)]

    def work(wanted: Wanted) -> Made:
        sources = read_sources(db, encoder, wanted, tag_pages(library, wanted))
        made = make(encoder, wanted, sources)
        new = [row for row in made.stored() if row.subject not in sources.stored]
        save(db, encoder, {wanted.kind: new}, patient=True)
        return made

    threads = ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS), "tagwise-encode")
    try:
        for done, made in enumerate(threads.map(work, chunks), 1):
            vectors.supply(*made)
            if progress:
                progress("Encoding texts", done / len(chunks))
    finally:
        threads.shutdown(cancel_futures=True)


def embedded_library(
    encoder: Encoder,
    posts: Sequence[LiteralPost],
    catalogue: Mapping[str, tuple[str | None, str | None]] | None = None,
    known: dict[int, bytes] | None = None,
) -> Library:
    """`library_of`, with vectors. It needs no database. `known` has vectors by digest, and gains the new ones."""
    library = library_of(posts, catalogue)
    vectors = await_vectors(library, encoder.width, encoder.spread)
    pages = {
        POST: {id: Page(post.title, post.item, post.text) for id, post in enumerate(posts)},
        ITEM: {library.items.find(item): Page(title, item, text) for item, (title, text) in (catalogue or {}).items()},
        TAG: tag_pages(library, vectors.waiting(TAG)) or {},
    }
    known = {} if known is None else known
    for kind in KINDS:
        worded = {id: page for id, page in pages[kind].items() if page.title or page.text}
        vectors.supply(*make(encoder, vectors.waiting(kind), Sources(worded, known)))
    return library
