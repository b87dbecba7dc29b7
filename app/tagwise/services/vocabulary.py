"""A site's own vocabulary: its official tags, whether others may be offered too, and those that never are."""

from collections.abc import Mapping, Sequence

from tagwise import limits, replies
from tagwise.core.library.lexicon import skeleton_code
from tagwise.core.library.vocabulary import Curation
from tagwise.core.text.folding import fold, skeleton
from tagwise.errors import Invalid
from tagwise.records import check_count, check_text
from tagwise.storage import vocabulary as storage
from tagwise.storage.database import Database
from tagwise.storage.merges import Alias
from tagwise.storage.revisions import writing


def _checked(tag: str, field: str) -> str:
    if not check_text(tag.strip(), field, limits.MAX_TAG_LENGTH):
        raise Invalid("must not be blank", field)
    return tag.strip()


def _official(tags: Sequence[tuple[str, str | None]], blocked: Sequence[str]) -> dict[str, str | None]:
    barred, names, descriptions = set(map(skeleton, blocked)), set[str](), dict[str, str | None]()
    for at, (typed, description) in enumerate(tags):
        tag = _checked(typed, field := f"tags[{at}].tag")
        if fold(tag) in names:
            raise Invalid("is listed twice", field)
        if skeleton(tag) in barred:
            raise Invalid("is also blocked", field)
        names.add(fold(tag))
        description = check_text((description or "").strip(), f"tags[{at}].description", limits.MAX_DESCRIPTION_LENGTH)
        descriptions[tag] = description or None
    return descriptions


def _shown(stored: storage.StoredVocabulary) -> replies.Vocabulary:
    tags: list[replies.OfficialTag] = [{"tag": tag.text, "description": tag.description} for tag in stored.official]
    return {"tags": tags, "closed": stored.closed, "blocked": stored.blocked}


def put_vocabulary(
    db: Database, tags: Sequence[tuple[str, str | None]], closed: bool = False, blocked: Sequence[str] = ()
) -> replies.Vocabulary:
    """Replace the whole vocabulary. Stored posts keep their tags, so any change can be undone."""
    check_count(tags, "tags", limits.MAX_VOCABULARY)
    check_count(blocked, "blocked", limits.MAX_VOCABULARY)
    if closed and not tags:
        raise Invalid("needs at least one tag, or nothing could be suggested", "closed")
    barred = list(dict.fromkeys(_checked(tag, f"blocked[{at}]") for at, tag in enumerate(blocked)))
    descriptions = _official(tags, barred)
    with writing(db) as write:
        storage.save_vocabulary(write, descriptions, closed, barred)
        return _shown(storage.read_vocabulary(write.connection))


def get_vocabulary(db: Database) -> replies.Vocabulary:
    with db.snapshot() as connection:
        return _shown(storage.read_vocabulary(connection))


def curation_of(stored: storage.StoredVocabulary, aliases: Mapping[int, Alias]) -> Curation:
    """An official tag that has been merged makes its target official, unless that is so already."""
    official = {tag.spelling: tag.description or "" for tag in stored.official if tag.tag not in aliases}
    for tag in stored.official:
        if tag.tag in aliases:
            official.setdefault(aliases[tag.tag].spelling, tag.description or "")
    return Curation(official, stored.closed, frozenset(map(skeleton_code, stored.blocked)))
