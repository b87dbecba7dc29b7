"""The posts that have tags. Only these are evidence about tags: a backlog that nobody has tagged yet says nothing."""

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.pool import grown
from tagwise.core.library.timelines import link, timelines_of
from tagwise.core.numeric.arrays import Doubles, Ints


class Tagged:
    def __init__(self, corpus: Corpus) -> None:
        tagged = corpus.tagged
        self.user_posts = timelines_of(tagged.post, tagged.user, tagged.user_limit)
        """Each user's, oldest first."""
        self.public_posts = len(tagged.public)
        self._shared: Ints = np.bincount(tagged.public.user).astype(np.int32)
        self.taggers: Ints = np.bincount(tagged.public.user_items.indices, minlength=tagged.item_limit).astype(np.int32)
        """The number of users who have tagged each item in public."""

    def count(self, user: int, post: int, private: bool, time: Doubles, step: int) -> None:
        link(self.user_posts, user, post, time, step)
        if not private:
            self._shared = grown(self._shared, user + 1)
            self._shared[user] += step
            self.public_posts += step

    def posts_of_others(self, user: int) -> int:
        """The number of public ones that are not this user's."""
        return self.public_posts - (self._shared.item(user) if 0 <= user < len(self._shared) else 0)

    def count_tagger(self, item: int, step: int) -> None:
        self.taggers = grown(self.taggers, item + 1)
        self.taggers[item] += step

    def taggers_of(self, item: int) -> int:
        return self.taggers.item(item) if 0 <= item < len(self.taggers) else 0
