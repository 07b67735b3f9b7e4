"""Where student code runs. Nothing here may import the reference or the checks."""
