"""The personal pronouns."""

from typing import NamedTuple

GRAMMATICAL_CASES = ("subject", "object", "possessive", "independent", "reflexive")
#: Each pronoun's forms, in the order of `GRAMMATICAL_CASES`.
PARADIGMS = {
    "i": ("I", "me", "my", "mine", "myself"),
    "we": ("we", "us", "our", "ours", "ourselves"),
    "you": ("you", "you", "your", "yours", "yourself"),
    "he": ("he", "him", "his", "his", "himself"),
    "she": ("she", "her", "her", "hers", "herself"),
    "it": ("it", "it", "its", "its", "itself"),
    "they": ("they", "them", "their", "theirs", "themselves"),
}
PRONOUN_BY_GENDER = {"masculine": "he", "feminine": "she"}
GENDER_BY_PRONOUN = {lemma: gender for gender, lemma in PRONOUN_BY_GENDER.items()}
#: The lemma of a neopronoun names two forms, because paradigms share their subject forms.
NEOPRONOUN_PARADIGMS = {
    "ze/hir": ("ze", "hir", "hir", "hirs", "hirself"),
    "ze/zir": ("ze", "zir", "zir", "zirs", "zirself"),
    "zie/zim": ("zie", "zim", "zir", "zirs", "zirself"),
    "zie/hir": ("zie", "hir", "hir", "hirs", "hirself"),
    "sie/hir": ("sie", "hir", "hir", "hirs", "hirself"),
    "xe/xem": ("xe", "xem", "xyr", "xyrs", "xemself"),
    "ey/em": ("ey", "em", "eir", "eirs", "emself"),
    "ve/ver": ("ve", "ver", "vis", "vis", "verself"),
    "fae/faer": ("fae", "faer", "faer", "faers", "faerself"),
}
_VARIANTS = {
    "you": "yourselves ya u ye y'all thou thee thy thine thyself",
    "they": "'em em themself",
    "we": "ourself",
}


class Pronoun(NamedTuple):
    lemma: str
    person: int
    plural: bool
    reflexive: bool


def make_pronoun(lemma: str, form: str = "") -> Pronoun:
    person = {"i": 1, "we": 1, "you": 2}.get(lemma, 3)
    return Pronoun(lemma, person, lemma in ("we", "they"), form.endswith(("self", "selves")))


PRONOUNS = {
    form.lower(): make_pronoun(lemma, form)
    for lemma, forms in PARADIGMS.items()
    for form in (*forms, *_VARIANTS.get(lemma, "").split())
}
THIRD_PERSON = frozenset(form for form, pronoun in PRONOUNS.items() if pronoun.person == 3)
REFLEXIVES = frozenset(form for form, pronoun in PRONOUNS.items() if pronoun.reflexive)
DEMONSTRATIVES = frozenset("this that these those".split())
RELATIVES = frozenset("who whom whose which that".split())
INDEFINITE_PEOPLE = frozenset(
    "anybody anyone everybody everyone nobody noone somebody someone whoever".split()
)


def inflect_pronoun(lemma: str, case: str) -> str:
    return (PARADIGMS.get(lemma) or NEOPRONOUN_PARADIGMS[lemma])[GRAMMATICAL_CASES.index(case)]
