"""The transformer pass that predicts the annotations that a Doc lacks."""
