"""Results into pages that people read: each student's feedback, and the class report."""
