import pytest

from spacy_refchoice.coref.name_matching import (
    Name,
    NameRelation,
    compare_name_to_chain,
    compare_names,
)


def make_name(text, **attributes):
    return Name(tuple(text.lower().split()), is_acronym=text.isupper(), **attributes)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Simon Hale", "Simon Hale", NameRelation.IDENTICAL),
        ("Hale", "Simon Hale", NameRelation.SHORTENED),
        ("S Hale", "Simon R Hale", NameRelation.SHORTENED),
        ("Bill Hale", "William Hale", NameRelation.SHORTENED),
        ("Peggy", "Margaret Hale", NameRelation.VARIANT),
        ("Dan", "Dana Hale", NameRelation.UNRELATED),
        ("Simon R Hale", "Simon K Hale", NameRelation.CONFLICTING),
        ("Christina Hale", "Christine Hale", NameRelation.CONFLICTING),
        ("Simon Hale Jr", "Simon Hale Sr", NameRelation.CONFLICTING),
    ],
)
def test_personal_names(one, other, expected):
    names = [make_name(text, is_person=True) for text in (one, other)]
    assert compare_names(*names) is compare_names(*reversed(names)) is expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("FTC", "US Federal Trade Commission", NameRelation.SHORTENED),
        ("Penn State", "Pennsylvania State University", NameRelation.VARIANT),
        ("Niger", "Nigeria", NameRelation.UNRELATED),
        ("Iceland", "Ireland", NameRelation.UNRELATED),
        ("Apollo 11", "Apollo 13", NameRelation.CONFLICTING),
        ("Bronze Age", "Iron Age", NameRelation.CONFLICTING),
    ],
)
def test_other_names(one, other, expected):
    assert compare_names(make_name(one), make_name(other)) is expected


def test_title_conflicts_with_first_name():
    mister = make_name("Hale", is_person=True, title="mr")
    assert (
        compare_names(mister, make_name("Susan Hale", is_person=True)) is NameRelation.CONFLICTING
    )


def test_full_name_is_compared_with_full_names():
    name, *chain = (make_name(text, is_person=True) for text in ("Tom Hale", "Tom", "Tom Reed"))
    assert compare_name_to_chain(name, chain) is NameRelation.CONFLICTING


@pytest.mark.parametrize("title", ["mr", "miss"])
def test_bare_surname_does_not_hide_title_conflict(title):
    name, *chain = (make_name("Hale", is_person=True, title=t) for t in (title, "mrs", ""))
    assert compare_name_to_chain(name, chain) is NameRelation.CONFLICTING
