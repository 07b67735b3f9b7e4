"""Hyperparameter tuning, written to be read. Scores are maximised."""
