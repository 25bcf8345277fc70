"""Trains, distills and exports the encoders."""
