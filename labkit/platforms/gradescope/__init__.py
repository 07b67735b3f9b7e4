"""A Gradescope autograder that runs the kit's own engine."""
