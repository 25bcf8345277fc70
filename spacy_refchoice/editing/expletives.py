"""Detects the non-referring uses of "it" that the parser labels as ordinary arguments."""

from ..linguistics.lexicon import lemmatize_word
from ..linguistics.phrases import Phrase
from ..linguistics.slots import Role, find_child
from .edits import EditContext

#: Predicates whose subject "it" anticipates a clause: "it seems that", "it takes years to".
_EXTRAPOSING_PREDICATES = frozenset(
    "appear follow happen matter occur seem turn clear evident obvious true likely unlikely"
    " possible impossible necessary important essential fair best better worth time".split()
)
_CLAUSE_SUBJECTS = frozenset("i we you he she it they there".split())
_WEATHER_PREDICATES = frozenset("rain snow hail drizzle o'clock midnight noon".split())
#: Word sequences around a non-referring "it", with verbs as lemmas.
_IDIOMS = frozenset(
    tuple(idiom.split())
    for idiom in (
        "as it happen,as it stand,as it turn out,when it come to,it come down to,"
        "it depend on whether,it be up to,it be as if,it be as though,it be not until,"
        "it look as,it seem like,it seem as,it seem to me,"
        "it make sense to,it turn out that,make it to,make it through,make it into,worth it,"
        "damn it,face it,so be it,that be it,keep at it,call it a day,put it another way,"
        "take it easy,see to it,have it that,make it clear,it go without saying"
    ).split(",")
)
_MAX_IDIOM_LENGTH = max(map(len, _IDIOMS))


def is_expletive(context: EditContext, pronoun: Phrase) -> bool:
    if context.parse.deps[pronoun.head] == "expl":
        return True
    return context.words.lower[pronoun.head] == "it" and (
        _anticipates_clause(context, pronoun) or _is_in_idiom(context, pronoun.head)
    )


def _anticipates_clause(context: EditContext, pronoun: Phrase) -> bool:
    parse, lower, predicate = context.parse, context.words.lower, pronoun.slot.governor
    if pronoun.slot.role is not Role.SUBJECT:
        # "This makes it easy to test the code."
        adjective = pronoun.head + 1 + (lower[pronoun.head + 1 : pronoun.head + 2] == ["more"])
        return (
            _get_lemma(context, predicate) in ("make", "find", "think", "consider", "deem")
            and parse.tags[adjective : adjective + 1] in (["JJ"], ["JJR"])
            and lower[adjective + 1 : adjective + 2] in (["to"], ["that"], ["for"])
        )
    lemma = _get_lemma(context, predicate)
    if lemma in _WEATHER_PREDICATES or find_child(parse, predicate, ("csubj", "csubj:pass")):
        return True
    following = lower[predicate + 1 : predicate + 3]
    if following[:1] == ["like"] and following[-1] in _CLAUSE_SUBJECTS:
        return True  # "It looks like we are late."
    if not parse.tags[predicate].startswith("V"):
        return lemma in _EXTRAPOSING_PREDICATES and following[:1] in (["that"], ["to"], ["for"])
    is_passive = parse.deps[pronoun.head] == "nsubj:pass"
    has_finite_clause = find_child(parse, predicate, ("ccomp",)) is not None
    return has_finite_clause and (is_passive or lemma in _EXTRAPOSING_PREDICATES)


def _is_in_idiom(context: EditContext, word_index: int) -> bool:
    first = max(word_index - _MAX_IDIOM_LENGTH + 1, 0)
    end = min(word_index + _MAX_IDIOM_LENGTH, len(context.words))
    lemmas = tuple(_get_lemma(context, index) for index in range(first, end))
    position = word_index - first
    return any(
        lemmas[start:stop] in _IDIOMS
        for start in range(position + 1)
        for stop in range(position + 1, len(lemmas) + 1)
    )


def _get_lemma(context: EditContext, word_index: int) -> str:
    return lemmatize_word(context.words.lower[word_index], context.parse.tags[word_index])
