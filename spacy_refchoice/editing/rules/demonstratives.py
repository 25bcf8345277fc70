"""A demonstrative or "which" that has no noun to refer to."""

from collections.abc import Iterator

from ...linguistics.lexicon import lemmatize_word
from ...linguistics.slots import SUBJECTS, find_child
from .context import Finding, RuleContext

_PATTERN_SCORE = 0.5
#: Their subject is a cause, so it matters which of two events it stands for.
_CAUSAL_VERBS = frozenset(
    "affect anger annoy break cause confuse create delay frustrate harm hurt improve increase lead"
    " prevent reduce result save slow speed surprise upset worry".split()
)
_EVALUATIVE_PREDICATES = frozenset(
    "bad bug dangerous expensive mistake problem risky slow unfair unsafe wrong".split()
)
#: A longer clause usually says enough to identify its subject.
_MAX_SHORT_CLAUSE_WORDS = 9


def find_vague_demonstratives(context: RuleContext) -> Iterator[Finding]:
    for word in context.demonstratives:
        sentence, form = context.get_sentence(word), context.words.forms[word]
        score, message = context.score_demonstrative(word), "has no noun to say what it refers to"
        previous = range(context.get_sentence(word, preceding=1).start, sentence.start)
        if word == sentence.start and (verbs := _find_competing_verbs(context, word, previous)):
            score, message = max(score, _PATTERN_SCORE), _format_competing_verbs(context, verbs)
        suggestion = f'add a noun after "{form}"'
        yield context.make_finding("vague-demonstrative", word, message, suggestion, score)


def find_vague_relatives(context: RuleContext) -> Iterator[Finding]:
    lower = context.words.lower
    for word in range(1, len(lower)):
        if lower[word] == "which" and lower[word - 1] == "," and context.is_editable_word(word):
            main_clause = range(context.get_sentence(word).start, word)
            if verbs := _find_competing_verbs(context, word, main_clause):
                message = _format_competing_verbs(context, verbs)
                suggestion = 'put a noun before "which", or start a new sentence'
                yield context.make_finding("vague-which", word, message, suggestion, _PATTERN_SCORE)


def _find_competing_verbs(context: RuleContext, subject: int, preceding: range) -> list[int]:
    """Return two coordinated verbs in `preceding`, if `subject` is briefly given an effect."""
    parse = context.parse
    predicate = parse.heads[subject]
    lemma = lemmatize_word(context.words.lower[predicate], parse.tags[predicate])
    if (
        parse.deps[subject] not in SUBJECTS
        or lemma not in _CAUSAL_VERBS | _EVALUATIVE_PREDICATES
        or context.get_sentence(subject).stop - subject > _MAX_SHORT_CLAUSE_WORDS
    ):
        return []
    for root in (word for word in preceding if parse.heads[word] == word):
        conjunct = find_child(parse, root, ("conj",))
        if conjunct is not None and conjunct in preceding and parse.tags[conjunct].startswith("V"):
            return [root, conjunct]
    return []


def _format_competing_verbs(context: RuleContext, verbs: list[int]) -> str:
    first, second = (context.words.forms[verb] for verb in verbs)
    return f'could refer to the clause with "{first}", the one with "{second}", or both'
