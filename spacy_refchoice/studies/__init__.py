"""The two studies as tools: factor tables, cross-validation, reports and an experiment kit."""
