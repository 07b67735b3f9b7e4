"""Work coming in from, and grades going out to, Canvas, Moodle, Gradescope and nbgrader."""
