"""The noun phrases of a text, found from its parse alone.

Some corpora mark singletons and some do not, so counts must not depend on the given chains.
"""

from bisect import bisect_left

from ..document import Parse, Words
from ..linguistics.lexicon import get_name_gender, get_noun_class
from ..linguistics.pronouns import PRONOUN_BY_GENDER, PRONOUNS
from ..linguistics.referents import COMPATIBLE
from ..linguistics.slots import SUBJECTS

_NOMINAL = frozenset(("NN", "NNS", "NNP", "NNPS", "PRP", "PRP$"))
_MODIFIERS = frozenset(("compound", "flat", "nmod:desc", "fixed"))


class Markables:
    def __init__(self, words: Words, parse: Parse) -> None:
        self._all: list[int] = []
        self._subjects: list[int] = []
        self._by_agreement: dict[str, list[int]] = {name: [] for name in (*COMPATIBLE, "speaker")}
        for word, tag in enumerate(parse.tags):
            if tag in _NOMINAL and (dep := parse.deps[word]) not in _MODIFIERS:
                self._all.append(word)
                self._by_agreement[_get_agreement_class(words.lower[word], tag)].append(word)
                if dep in SUBJECTS:
                    self._subjects.append(word)

    def __len__(self) -> int:
        return len(self._all)

    def count_all(self, start: int, end: int) -> int:
        return _count_between(self._all, start, end)

    def count_subjects(self, start: int, end: int) -> int:
        return _count_between(self._subjects, start, end)

    def count_agreeing(self, agreement: str, start: int, end: int) -> int:
        count = 0
        for kind in COMPATIBLE[agreement]:
            count += _count_between(self._by_agreement[kind], start, end)
        return count

    def find_last_subject(self, end: int) -> int | None:
        """Return the head of the last subject before word `end`."""
        index = bisect_left(self._subjects, end)
        return self._subjects[index - 1] if index else None

    @property
    def speaker_fraction(self) -> float:
        """The fraction of markables in the first or second person, which indicates speech."""
        return len(self._by_agreement["speaker"]) / max(len(self), 1)


def _count_between(positions: list[int], start: int, end: int) -> int:
    return bisect_left(positions, end) - bisect_left(positions, start) if start < end else 0


def _get_agreement_class(word: str, tag: str) -> str:
    if pronoun := PRONOUNS.get(word):
        return pronoun.lemma if pronoun.person == 3 else "speaker"
    if tag[-1] == "S":
        return "they"
    if tag == "NNP":
        return PRONOUN_BY_GENDER.get(get_name_gender(word), "it")
    return "person" if get_noun_class(word) == "person" else "it"
