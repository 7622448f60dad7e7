"""Every write. Pages, the API and commands call these, and are refused with a ValidationError."""
