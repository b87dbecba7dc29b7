"""The pages that the sample's users bookmark, all on domains reserved for examples."""

import re
from random import Random
from typing import NamedTuple

from tagwise.core.text.folding import fold, skeleton
from tagwise.sample.topics import Topic


class Page(NamedTuple):
    url: str
    title: str
    subject: str
    tags: dict[str, float]
    """The chance that a user of average diligence writes each tag."""
    appeal: float


def pages_on(topic: Topic, random: Random) -> list[Page]:
    pages = []
    for subject, subject_tags in topic.subjects.items():
        for form, form_tags in topic.forms.items():
            title = form.format(subject)
            if subject.islower() or " " in subject:
                title = title[0].upper() + title[1:]
            tags = {topic.tag: 0.75}
            tags |= {tag: 0.85 - 0.2 * rank for rank, tag in enumerate(subject_tags.split(","))}
            tags |= dict.fromkeys(form_tags.split(","), 0.4)
            slug = "-".join(skeleton(word) for word in re.findall(r"\w+", fold(title).replace("'", "")))
            url = f"https://{random.choice(topic.sites.split())}.example.org/{slug}"
            pages.append(Page(url, title, subject, tags, min(random.paretovariate(1.3), 20)))
    return pages
