"""Verdicts into nbgrader's gradebook, and results out of it."""
