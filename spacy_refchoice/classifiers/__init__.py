"""Classifiers that are fitted in scikit-learn and run as ONNX."""
