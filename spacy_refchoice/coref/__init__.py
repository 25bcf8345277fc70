"""Coreference resolution: antecedent ranking, constraints and chain decoding."""
