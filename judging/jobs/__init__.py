"""Background work: a queue in the database, and a handler for each kind of job."""
