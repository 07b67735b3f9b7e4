"""The course's pictures, one module a topic. Only these import matplotlib."""
