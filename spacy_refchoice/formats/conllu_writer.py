"""Results as CorefUD CoNLL-U. A document that was read from CoNLL-U keeps all of its lines."""

import re
from collections import defaultdict
from itertools import pairwise

from spacy.tokens import Doc

from ..document import Document, Whitespace
from ..linguistics.heads import find_phrase_head
from ..linguistics.lexicon import lemmatize_words
from ..linguistics.ud_conversion import get_universal_tag
from ..pipeline.doc_reader import get_source_text, read_document
from ..pipeline.record_reader import RecordReader
from .conllu_reader import CHAIN_KEYS, CHECKSUM_KEY, compute_chains_checksum

_ENTITY_FIELDS = "# global.Entity = eid-etype-head-other"
_RESULT_KEYS = ("RefChoice", "RefProbs", "Notional", "NotionalProb")
Misc = dict[int, list[str]]


def render_conllu(doc: Doc, doc_index: int) -> bytes:
    document, source = read_document(doc), doc._.ref_conllu
    misc: Misc = defaultdict(list)
    lines = source.split("\n") if source else []
    lines = [line for line in lines if not line.startswith(f"# {CHECKSUM_KEY}")]
    if sum(map(_is_word, lines)) != len(document.words) or not source:
        lines, source = _build_lines(document, get_source_text(doc)), None
    dropped: tuple[str, ...] = _RESULT_KEYS
    if document.predicted or source is None:
        dropped += CHAIN_KEYS
        lines = [line for line in lines if not re.match(r"#\s*global\.Entity", line)]
        lines.insert(int(lines[0].startswith("# newdoc")), _ENTITY_FIELDS)
        _add_chains(misc, document, f"d{doc_index + 1}.e")
    if not document.words:
        return b""
    if not any(line.startswith("# newdoc") for line in lines):
        lines.insert(0, f"# newdoc id = {_normalize_whitespace(document.name)}")
    _add_results(misc, document, RecordReader(doc))
    word = 0
    for i, line in enumerate(lines):
        if line and not line.startswith("#"):
            columns, _, old = line.rstrip().rpartition("\t")
            kept = [v for v in old.split("|") if v != "_" and v.partition("=")[0] not in dropped]
            lines[i] = columns + "\t" + ("|".join(kept + misc[word] * _is_word(line)) or "_")
            word += _is_word(line)
    if document.predicted:
        comment = f"# {CHECKSUM_KEY} = {compute_chains_checksum(lines)}"
        lines.insert(lines.index(_ENTITY_FIELDS) + 1, comment)
    return "\n".join(lines).encode()


def _is_word(line: str) -> bool:
    return line.partition("\t")[0].strip().isdigit()


def _normalize_whitespace(text: str) -> str:
    return " ".join(text.split())


def _build_lines(document: Document, source: str) -> list[str]:
    """`source` is the text with its markup, in which inline code is not masked."""
    words, parse, discourse = document.words, document.parse, document.discourse
    lines = [f"# newdoc id = {_normalize_whitespace(document.name)}"]
    if not parse or not discourse or not words:
        return lines
    if document.genre:
        lines.append(f"# meta::genre = {_normalize_whitespace(document.genre)}")
    speakers = {
        words.get_word_range(start, end).start: name for start, end, name in document.speakers
    }
    speaker_ids, speaker = document.get_speaker_ids(), ""
    units = {start: unit for unit, start in enumerate(discourse.starts)}
    lemmas = lemmatize_words(words.forms, parse.tags)
    forms = []
    for word, (first, last) in enumerate(zip(words.starts, words.ends)):
        forms.append(_normalize_whitespace(source[first:last]) or words.forms[word])
        if source[first:last] != words.text[first:last]:
            lemmas[word] = forms[word]
    # In a sentence id, a slash introduces a zone.
    id_prefix = "_".join(document.name.split()).replace("/", "%2F")
    for sentence, (start, end) in enumerate(pairwise(parse.sentence_bounds), start=1):
        lines += ["# newpar"] * (words.whitespace[start] is Whitespace.PARAGRAPH)
        lines.append(f"# sent_id = {id_prefix}-{sentence}")
        speaker = speakers.get(start, speaker)
        lines += [f"# speaker = {_normalize_whitespace(speaker)}"] * bool(
            speaker_ids[start] and speaker
        )
        text = "".join(
            " " * bool(words.whitespace[word]) + forms[word] for word in range(start, end)
        )
        lines.append(f"# text = {text.lstrip()}")
        for word in range(start, end):
            tag, dep, head = parse.tags[word], parse.deps[word], parse.heads[word]
            misc = ["SpaceAfter=No"] * (words.whitespace[word + 1 : word + 2] == [Whitespace.NONE])
            if (unit := units.get(word)) is not None:
                target = f"->{discourse.heads[unit] + 1}" * (discourse.heads[unit] != unit)
                misc.insert(0, f"Discourse={discourse.relations[unit]}:{unit + 1}{target}")
            attachment = (0, "root") if head == word else (head - start + 1, dep)
            cells = (
                word - start + 1,
                forms[word],
                _normalize_whitespace(lemmas[word]),
                get_universal_tag(tag, dep),
                tag,
                "_",
            )
            lines.append("\t".join(map(str, (*cells, *attachment, "_", "|".join(misc) or "_"))))
        lines.append("")
    return [*lines, ""]


def _add_chains(misc: Misc, document: Document, prefix: str) -> None:
    assert document.parse is not None and document.mentions is not None
    opening, single, closing = (defaultdict[int, str](str) for _ in range(3))
    types: dict[int, str] = {}
    for mention in document.mentions:
        start, last, entity = mention.start, mention.end - 1, f"{prefix}{mention.chain + 1}"
        if mention.chain not in types and mention.chain in document.groups:
            links = (f"{prefix}{member + 1}<{entity}" for member in document.groups[mention.chain])
            misc[start].append(f"SplitAnte={','.join(links)}")
        # CorefUD requires one type per entity.
        kind = types.setdefault(mention.chain, mention.entity_type)
        bracket = (
            f"({entity}-{kind}-{find_phrase_head(document.parse, start, last + 1) - start + 1}"
        )
        if start == last:
            single[start] += f"{bracket})"
        else:
            opening[start] += bracket
            closing[last] = f"{entity}){closing[last]}"
    for word in {*opening, *single, *closing}:
        order = (closing, opening, single) if word in opening else (single, closing)
        misc[word].insert(0, "Entity=" + "".join(part.get(word, "") for part in order))


def _add_results(misc: Misc, document: Document, reader: RecordReader) -> None:
    """Add each result to its mention's head. If two share a head, the shorter takes precedence."""
    heads = [document.words.get_word_range(*mention.head).start for mention in reader.mentions]
    for word, choice in {heads[row.mention]: row for row in reader.data.choices}.items():
        misc[word].append(f"RefChoice={choice.predicted}")
        misc[word].append("RefProbs=" + ",".join(f"{prob:.3f}" for prob in choice.probs))
    for word, agreement in {heads[row.mention]: row for row in reader.data.agreement}.items():
        misc[word].append(f"Notional={agreement.type or 'no'}")
        misc[word].append(f"NotionalProb={agreement.probability:.3f}")
