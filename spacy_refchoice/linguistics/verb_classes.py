"""A verb's VerbNet class, chosen by its subcategorization frame in the parse."""

from enum import StrEnum

from ..document import Parse, Words
from .lexicon import lemmatize_word, load_table
from .slots import find_child


class Frame(StrEnum):
    """A verb's complements. Prepositional phrases are ignored: UD does not mark them as such."""

    INTRANSITIVE = "intransitive"
    TRANSITIVE = "transitive"
    DOUBLE_OBJECT = "double_object"
    CLAUSE = "clause"
    INFINITIVE = "infinitive"
    OBJECT_INFINITIVE = "object_infinitive"
    GERUND = "gerund"
    PREDICATE = "predicate"
    OBJECT_PREDICATE = "object_predicate"


def get_frame(parse: Parse, verb: int) -> Frame:
    dependents = {parse.deps[child]: child for child in parse.children[verb]}
    is_passive = "aux:pass" in dependents or (parse.tags[verb] == "VBN" and "aux" not in dependents)
    object_count = ("obj" in dependents) + ("iobj" in dependents) + is_passive
    if "ccomp" in dependents:
        # ClearNLP parses "allowed him to go" as a clause whose subject is "him".
        marker = find_child(parse, dependents["ccomp"], ("aux", "mark"))
        is_infinitive = marker is not None and parse.tags[marker] == "TO"
        has_subject = find_child(parse, dependents["ccomp"], ("nsubj", "nsubj:pass")) is not None
        return Frame.OBJECT_INFINITIVE if is_infinitive and has_subject else Frame.CLAUSE
    if "xcomp" in dependents:
        complement = dependents["xcomp"]
        tags = {parse.tags[word] for word in (complement, *parse.children[complement])}
        if "TO" in tags or parse.tags[complement] == "VB":
            return Frame.OBJECT_INFINITIVE if object_count else Frame.INFINITIVE
        if parse.tags[complement] == "VBG":
            return Frame.TRANSITIVE if object_count else Frame.GERUND
        return Frame.OBJECT_PREDICATE if object_count else Frame.PREDICATE
    return (Frame.INTRANSITIVE, Frame.TRANSITIVE, Frame.DOUBLE_OBJECT)[min(object_count, 2)]


def get_verb_class(words: Words, parse: Parse, verb: int) -> str:
    """Return a class id such as "say-37.7", or "other" if VerbNet has none for this use."""
    classes = load_table("verb_classes")
    lemma = lemmatize_word(words.lower[verb], parse.tags[verb])
    particle = find_child(parse, verb, ("compound:prt",))
    if particle is not None and f"{lemma}_{words.lower[particle]}" in classes:
        lemma = f"{lemma}_{words.lower[particle]}"
    majority_class = classes.get(lemma, "other")
    frame_classes = load_table("verb_frames").get(lemma)
    if frame_classes is None or parse.deps[verb] in ("cop", "aux", "aux:pass"):
        return majority_class
    return frame_classes.get(get_frame(parse, verb), majority_class)
