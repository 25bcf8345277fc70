"""Rhetorical trees in the rs3 and rs4 formats of RSTTool and rstWeb."""

from collections import defaultdict
from xml.etree import ElementTree

from spacy.language import Language
from spacy.tokens import Doc

from ..document import Discourse
from ..errors import InputError
from ..pipeline.doc_reader import read_document
from ..pipeline.doc_writer import write_input_annotations
from .conllu_reader import check_tree
from .input_records import InputRecord, LineError, ReadOptions


def read_rs3(nlp: Language, input_record: InputRecord, options: ReadOptions) -> Doc:
    try:
        root = ElementTree.fromstring(input_record.content.lstrip())
    except ElementTree.ParseError as error:
        raise LineError(error.position[0] - 1, f"not valid XML: {error}") from error
    segments = root.findall("body/segment")
    texts = [" ".join((segment.text or "").split()) for segment in segments]
    if not texts or not all(texts):
        raise InputError("an RST file needs segments, each with some text")
    doc = nlp.make_doc(" ".join(texts))
    document, starts, offset = read_document(doc), [], 0
    for text in texts:
        if not document.words.get_word_range(offset, offset + len(text)):
            raise InputError("a segment has only invisible characters")
        starts.append(document.words.get_word_range(offset, offset + 1).start)
        offset += len(text) + 1
    document.discourse = Discourse(starts, *_convert_to_dependencies(root, segments))
    write_input_annotations(doc, document)
    doc._.ref_fields = {"id": input_record.default_document_id}
    return doc


def _convert_to_dependencies(
    root: ElementTree.Element, segments: list[ElementTree.Element]
) -> tuple[list[int], list[str]]:
    """Each node is headed by its first nucleus; all its other children depend on that one."""
    nodes = [*segments, *root.findall("body/group")]
    index = {node.get("id"): i for i, node in enumerate(nodes)}
    parents = [index.get(node.get("parent") or node.get("id"), len(nodes)) for node in nodes]
    check_tree(parents, 0, "node of the tree")
    multinuclear = {rel.get("name") for rel in root.findall(".//rel[@type='multinuc']")}
    nuclei = defaultdict(list)
    for i, (node, parent) in enumerate(zip(nodes, parents)):
        is_member = nodes[parent].get("type") == "multinuc" and node.get("relname") in multinuclear
        if parent != i and (node.get("relname") == "span" or is_member):
            nuclei[parent].append(i)
    # Units come in text order, so a node's head is the first unit that reaches it through nuclei.
    head_units: dict[int, int] = {}
    top_nodes = []
    for unit in range(len(segments)):
        top_node = head_units[unit] = unit
        while top_node in nuclei[parents[top_node]] and parents[top_node] not in head_units:
            top_node = parents[top_node]
            head_units[top_node] = unit
        top_nodes.append(top_node)
    heads = [head_units.get(parents[top_node], unit) for unit, top_node in enumerate(top_nodes)]
    relations = [nodes[top_node].get("relname", "") for top_node in top_nodes]
    return heads, ["ROOT" if h == i else r for i, (h, r) in enumerate(zip(heads, relations))]
