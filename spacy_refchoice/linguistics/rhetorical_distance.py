"""Rhetorical distance: the path length in the rhetorical tree to the nearest earlier mention."""

from collections import defaultdict

from ..document import Discourse

#: Greater distances are clipped to this value.
MAX_DISTANCE = 12


class RhetoricalDistances:
    """An index of the discourse units in which each chain has been mentioned."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        # Per chain: the minimum path length from one of its mentions to each ancestor unit.
        self._min_steps: dict[int, dict[int, int]] = defaultdict(dict)
        self._paths: dict[int, list[tuple[int, int]]] = {}

    def add_mention(self, chain: int, unit: int) -> None:
        min_steps = self._min_steps[chain]
        for ancestor, steps in self._get_root_path(unit):
            if min_steps.get(ancestor, MAX_DISTANCE) <= steps:
                break
            min_steps[ancestor] = steps

    def get_distance(self, chain: int, unit: int) -> int:
        min_steps, best = self._min_steps[chain], MAX_DISTANCE
        for ancestor, steps in self._get_root_path(unit):
            if steps >= best:
                break
            best = min(best, steps + min_steps.get(ancestor, MAX_DISTANCE))
        return best

    def _get_root_path(self, unit: int) -> list[tuple[int, int]]:
        """Return (unit, distance) for `unit` and its ancestors. A same-unit edge has length 0."""
        if unit not in self._paths:
            heads, relations = self._discourse.heads, self._discourse.relations
            path = self._paths[unit] = [(unit, 0)]
            while len(path) < MAX_DISTANCE and heads[unit] != unit:
                path.append((heads[unit], path[-1][1] + (relations[unit] != "same-unit")))
                unit = heads[unit]
            return path
        return self._paths[unit]
