"""Classic rule-based and feature-based baselines. Each is imported only when it is configured."""
