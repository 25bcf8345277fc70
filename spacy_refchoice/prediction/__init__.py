"""Factors and predictions of form and agreement. No factor may see the words that it predicts."""
