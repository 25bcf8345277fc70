import json
import re

import pytest

from spacy_refchoice.editing import rules
from spacy_refchoice.editing.edits import Edit
from spacy_refchoice.editing.rules import Finding


def find_fixable_markers(context):
    for match in re.finditer(r"\bteh\b", context.edit_context.words.text):
        edits = (Edit(*match.span(), "teh", "the"),)
        yield Finding("repeated-name", *match.span(), "misspelled", 'write "the"', edits)


def find_unfixable_markers(context):
    for match in re.finditer(r"\bTODO(?:\s+later)?(\d\d)?\S*", context.edit_context.words.text):
        score = int(match[1] or 100) / 100
        yield Finding("ambiguous-pronoun", *match.span(), f'"{match[0]}"', "finish", score=score)


@pytest.fixture(autouse=True)
def stub_rules(monkeypatch):
    """Replace the rules by two that flag "teh" and "TODO", independently of the models."""
    for name in rules.RULES:
        monkeypatch.setitem(rules.RULES, name, lambda context: iter(()))
    monkeypatch.setitem(rules.RULES, "repeated-name", find_fixable_markers)
    monkeypatch.setitem(rules.RULES, "ambiguous-pronoun", find_unfixable_markers)


@pytest.fixture
def list_findings(refchoice):
    """Run `check`, and return "file:line:rule" for each finding."""

    def run_check(*arguments, code=1):
        lines = refchoice("check", *arguments, "--json", code=code).stdout.splitlines()
        return ["{file}:{line}:{rule}".format(**json.loads(line)) for line in lines]

    return run_check
