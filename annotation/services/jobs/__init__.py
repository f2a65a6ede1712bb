"""Work too long for a request: the life of a job, and the runner that does it."""
