"""Studies, judges, ratings and reports."""

__version__ = "0.1.0"
