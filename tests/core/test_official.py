"""An official tag is scored by its name until it has posts."""

import pytest

from tagwise.core.engine import Engine
from tagwise.core.library.literal import LiteralPost
from tagwise.core.library.vocabulary import Curation
from tagwise.core.model.served import ServedModel
from tagwise.core.tags.answers import case_for
from tagwise.core.tags.official import least_scores
from tagwise.core.tags.queries import TagQuery
from tests.core.support import NOW, Site, suggest
from tests.core.test_voices import crowd

TITLE = "Does the GDPR apply to me?"


def least(engine):
    case = case_for(engine.library, TagQuery("u0", NOW, title=f"{TITLE} Python"))
    context = engine.tags.context(case)
    tags, evidence = engine.tags.shortlist(context, engine.tags.unchosen(case), 5)
    scores = zip(engine.library.lexicon.tags.many(tags), least_scores(context, tags, evidence).tolist(), strict=True)
    return {tag: score for tag, score in scores if score}


def test_a_named_official_tag_has_a_least_score_that_fades_with_use():
    site = Site(crowd())
    site.library.curate(Curation({site.spelling("GDPR"): "", site.spelling("taxes"): ""}))
    engine = Engine(site.library, ServedModel.none())
    assert least(engine) == pytest.approx({"gdpr": 0.38})
    assert {row["tag"]: row["score"] for row in suggest(engine, "u0", title=TITLE)["tags"]}["GDPR"] >= 0.379
    for n in range(5):
        site.write(LiteralPost(f"u{10 + n}", f"law-{n}", ["gdpr"], 1.0))
    assert least(engine) == pytest.approx({"gdpr": 0.19})
