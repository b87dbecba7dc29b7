"""Encoding a request's words, unless their vector is at hand."""

import asyncio
from dataclasses import replace

from tagwise.core.library.library import Library
from tagwise.core.library.meanings import known_rows
from tagwise.core.tags.answers import shortlist_new_tags
from tagwise.core.tags.placeholders import request_pages
from tagwise.core.tags.queries import TagQuery
from tagwise.core.text.embeddings import NO_VECTOR, Vector
from tagwise.core.text.passages import Page
from tagwise.services.meaning.encoder import Encoder
from tagwise.services.meaning.holder import Holder
from tagwise.services.meaning.threads import run_in_turn


async def understood(holder: Holder, encoder: Encoder | None, query: TagQuery) -> TagQuery:
    """A request for tags with the vectors of its words, and without a placeholder for a title."""
    if encoder is None or query.strategy != "blend":
        return query
    library = holder.library
    if query.title or query.text:
        page, read = request_pages(library, library.users.find(query.user), query.page)
        vector = await vector_of(library, encoder, query.user, read)
        query = replace(query, title=page.title, text=page.text, vector=vector)
    if query.new_tags and query.vector is not None:
        tags = shortlist_new_tags(holder.engine.tags, query)
        vectors = await asyncio.gather(*(vector_of(library, encoder, query.user, new.page) for new in tags))
        query = replace(query, shortlist=[new._replace(vector=v) for new, v in zip(tags, vectors, strict=True)])
    return query


async def vector_of(library: Library, encoder: Encoder | None, user: str, page: Page) -> Vector:
    vectors = library.vectors
    if not (encoder and vectors.width and (page.title or page.text)):
        return NO_VECTOR
    digest = page.digest
    if (found := vectors.recent.of(user, digest)) is not None:
        return found
    for row in known_rows(library, library.users.find(user), library.items.find(page.item) if page.item else -1):
        if vectors.digests.item(row) == digest:
            return vectors.at(row).copy()
    vector = await run_in_turn(lambda: encoder.encode(page.passage))
    vectors.recent.put(user, digest, vector)
    return vector
