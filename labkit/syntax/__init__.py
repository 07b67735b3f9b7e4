"""Reads Python source without running it, for the build and for the grader."""
