"""The tooling: building labs, grading them and reporting the results."""
