"""Coherence from cue phrases or, with no cue, from word pairs (Marcu and Echihabi 2002)."""

from itertools import product

from ..document import Discourse, Document, Parse, Words
from ..encoder.inference import EncoderOutput
from ..linguistics.lexicon import load_table

_SUBORDINATING = {
    "because": "causal-cause",
    "since": "causal-cause",
    "although": "adversative-concession",
    "though": "adversative-concession",
    "whereas": "adversative-contrast",
    "if": "contingency-condition",
    "unless": "contingency-condition",
    **dict.fromkeys("when while after before until as with".split(), "context-circumstance"),
    **dict.fromkeys("which who where".split(), "elaboration-attribute"),
    "to": "purpose-goal",
}
#: Connectives that attach a unit to the previous one. They also label the word-pair training data.
CONNECTIVES = {
    **dict.fromkeys(("but", "however", "yet"), "adversative-contrast"),
    **dict.fromkeys(("so", "therefore", "thus", "consequently"), "causal-result"),
    **dict.fromkeys(("for example", "for instance", "in particular"), "elaboration-additional"),
    **dict.fromkeys(("and", "also", "moreover", "secondly"), "joint-list"),
    **dict.fromkeys(("then", "later", "afterwards"), "joint-sequence"),
    "in other words": "restatement-repetition",
}
_CLAUSES = frozenset(("advcl", "conj", "parataxis", "acl:relcl", "acl"))
_DEFAULT_RELATION = "elaboration-additional"
_MAX_PAIR_WORDS = 12


def find_discourse_cue(words: Words, parse: Parse, i: int) -> str | None:
    """Return the cue phrase at word `i` if it starts a sentence or a clause, else None."""
    word, is_start, head = words.lower[i], parse.sentence_starts[i], parse.heads[i]
    if is_start:
        cues = (" ".join(words.lower[i : i + length]) for length in (3, 2, 1))
        return next((cue for cue in cues if cue in CONNECTIVES or cue in _SUBORDINATING), None)
    if word not in CONNECTIVES and word not in _SUBORDINATING:
        return None
    is_clause = parse.deps[head] in _CLAUSES and not parse.tags[head].startswith(("NN", "JJ", "CD"))
    starts_clause = (
        is_clause and i < head and parse.children[head][0] >= i - (words.forms[i - 1] == ",")
    )
    return word if starts_clause or word == "because" else None


def parse_cue_phrase_discourse(document: Document, encoder_output: EncoderOutput) -> Discourse:
    words, parse = document.words, encoder_output.parse
    starts, cues = _segment_units(words, parse)
    ends = [*starts[1:], len(words)]
    heads, relations, nucleus = [], [], None
    for unit, (start, cue) in enumerate(zip(starts, cues)):
        continues = ends[unit] < len(words) and not parse.sentence_starts[ends[unit]]
        if cue in _SUBORDINATING and parse.sentence_starts[start] and continues:
            head, relation = unit + 1, _SUBORDINATING[cue]
        elif nucleus is None:
            head, relation, nucleus = unit, "ROOT", unit
        elif cue in _SUBORDINATING:
            head, relation = (unit - 1 if heads[-1] != unit else nucleus), _SUBORDINATING[cue]
        else:
            before, unit_words = (
                words.lower[starts[nucleus] : ends[nucleus]],
                words.lower[start : ends[unit]],
            )
            head, relation, nucleus = (
                nucleus,
                CONNECTIVES.get(cue or "") or _predict_implicit_relation(before, unit_words),
                unit,
            )
        heads.append(head)
        relations.append(relation)
    return Discourse(starts, heads, relations)


def _segment_units(words: Words, parse: Parse) -> tuple[list[int], list[str | None]]:
    """Return unit starts and cues: split at sentences, at cues and after fronted clauses."""
    starts, cues, fronted = [], [], False
    for i in range(len(words)):
        cue = find_discourse_cue(words, parse, i)
        after_comma = fronted and words.forms[i - 1] == ","
        if parse.sentence_starts[i] or cue or after_comma:
            fronted = parse.sentence_starts[i] and cue in _SUBORDINATING
            starts.append(i)
            cues.append(cue)
    return starts, cues


def extract_word_pairs(before: list[str], after: list[str]) -> set[str]:
    parts = (
        [word for word in part if word.isalpha()][:_MAX_PAIR_WORDS] for part in (before, after)
    )
    return {f"{left} {right}" for left, right in product(*parts)}


def _predict_implicit_relation(before: list[str], after: list[str]) -> str:
    """Apply naive Bayes with uniform priors: explicit and implicit relation frequencies differ."""
    model = load_table("word_pairs")
    known = [
        model["pairs"][pair] for pair in extract_word_pairs(before, after) if pair in model["pairs"]
    ]
    totals = [sum(column) for column in zip(*known)]
    return model["relations"][totals.index(max(totals))] if known else _DEFAULT_RELATION
