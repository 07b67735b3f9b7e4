"""Mutation testing of the shared suite: `python -m tests.mutation [LAB or EXERCISE ...]`."""
