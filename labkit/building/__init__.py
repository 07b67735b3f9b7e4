"""From lessons and the library to the starter, the source notebooks and the release."""
