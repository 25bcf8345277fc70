"""Code that builds the shipped models and tables. Prediction never imports it."""
