"""Conversion of ClearNLP trees and Penn tags to Universal Dependencies."""

from dataclasses import replace

from ..document import Parse

_UD_LABELS = {
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "dobj": "obj",
    "dative": "iobj",
    "poss": "nmod:poss",
    "relcl": "acl:relcl",
    "prt": "compound:prt",
    "npadvmod": "obl:unmarked",
    "oprd": "xcomp",
    "acomp": "xcomp",
    "attr": "xcomp",
    "neg": "advmod",
    "predet": "det:predet",
    "preconj": "cc:preconj",
    "quantmod": "advmod",
    "intj": "discourse",
    "meta": "dep",
    "prep": "obl",
    "agent": "obl:agent",
    "pobj": "obl",
    "pcomp": "advcl",
}
_FORMS_OF_BE = frozenset("be am is are was were been being 's 're 'm".split())

_UNIVERSAL_TAGS = {
    tag: universal
    for universal, tags in {
        "ADJ": "JJ JJR JJS AFX",
        "ADP": "IN RP",
        "ADV": "RB RBR RBS WRB",
        "AUX": "MD",
        "CCONJ": "CC",
        "DET": "DT PDT",
        "INTJ": "UH",
        "NOUN": "NN NNS",
        "NUM": "CD",
        "PART": "POS TO",
        "PRON": "PRP PRP$ WP WP$ WDT EX",
        "PROPN": "NNP NNPS",
        "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
        "SYM": "SYM $",
        "VERB": "VB VBD VBG VBN VBP VBZ",
    }.items()
    for tag in tags.split()
}
PENN_TAGS = frozenset(_UNIVERSAL_TAGS)


def convert_to_ud(parse: Parse, lower: list[str]) -> Parse:
    """Return the parse with UD's labels, and with nouns above prepositions and copulas.

    A parse without ClearNLP-specific labels is returned unchanged.
    """
    if _UD_LABELS.keys().isdisjoint(parse.deps):
        return parse
    tree = _Tree(parse)
    for word, (head, dep) in enumerate(zip(parse.heads, parse.deps)):
        if dep == "nmod":
            tree.deps[word] = "compound"
        elif tree.heads[word] != head or head == word:
            continue
        elif dep in ("pobj", "pcomp"):
            governor_tag = parse.tags[tree.heads[head]]
            tree.promote_word(word, "case" if dep == "pobj" else "mark")
            if parse.deps[head] in ("prep", "dative"):
                nominal = governor_tag.startswith(("NN", "PRP", "CD", "DT"))
                labels = ("nmod", "acl") if nominal else ("obl", "advcl")
                tree.deps[word] = labels[dep == "pcomp"]
        elif dep in ("attr", "acomp") and lower[head] in _FORMS_OF_BE:
            if any(parse.deps[sibling] == "expl" for sibling in parse.children[head]):
                tree.deps[word] = "nsubj"
            else:
                tree.promote_word(word, "cop")
    return replace(parse, heads=tree.heads, deps=tree.deps)


class _Tree:
    def __init__(self, parse: Parse) -> None:
        self.heads = list(parse.heads)
        self.deps = [_UD_LABELS.get(dep, dep) for dep in parse.deps]
        self.children = [set(children) for children in parse.children]

    def promote_word(self, word: int, label: str) -> None:
        """Swap `word` with its head, which becomes its dependent with the relation `label`."""
        head = self.heads[word]
        governor = self.heads[head]
        self.children[head].remove(word)
        self.deps[word], self.deps[head] = self.deps[head], label
        if governor == head:
            self.heads[word] = word
        else:
            self._reattach_word(word, governor)
        for child in (*self.children[head], head):
            self._reattach_word(child, word)

    def _reattach_word(self, word: int, head: int) -> None:
        self.children[self.heads[word]].discard(word)
        self.children[head].add(word)
        self.heads[word] = head


def get_universal_tag(tag: str, dep: str) -> str:
    if dep in ("aux", "aux:pass", "cop"):
        return "AUX"
    if tag == "IN" and dep == "mark":
        return "SCONJ"
    if tag in ("DT", "WDT"):
        return "DET" if dep.startswith("det") else "PRON"
    return _UNIVERSAL_TAGS.get(tag, "X")
