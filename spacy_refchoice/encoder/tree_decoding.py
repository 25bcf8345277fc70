"""Decodes attachment scores into trees."""

import numpy as np


def decode_tree(scores: np.ndarray, candidates: np.ndarray) -> list[int]:
    """Greedily give each node its best head that closes no cycle, highest score first.

    `scores[i, k]` rates `candidates[i, k]` as the head of node `i`. A node that takes itself
    is a root, so a row that offers the node itself, or a fixed root, always finds a head.
    """
    nodes = np.arange(len(scores))
    best = scores.argmax(axis=1)
    heads: list[int] = candidates[nodes, best].tolist()
    roots = nodes.tolist()

    def find_root(node: int) -> int:
        while roots[node] != node:
            roots[node] = roots[roots[node]]
            node = roots[node]
        return node

    for node in np.argsort(-scores[nodes, best], kind="stable").tolist():
        root = find_root(heads[node])
        if root == node != heads[node]:
            ranked = candidates[node, np.argsort(-scores[node], kind="stable")].tolist()
            heads[node] = next(head for head in ranked if head == node or find_root(head) != node)
            root = find_root(heads[node])
        roots[node] = root
    return heads
