"""From the files that a student handed in to their answers. Nothing here runs student code."""
