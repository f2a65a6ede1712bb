"""Vote files (`question,worker,label`), files of suggestions, and the table of decisions."""
