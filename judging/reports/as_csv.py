"""The ratings behind a report."""

from judging.reports.report import Report
from judging.tables.matrix import write_matrix
from judging.tables.tidy import write_ratings


def write_tidy(report: Report) -> bytes:
    return write_ratings(report.table)


def write_judges_in_columns(report: Report) -> bytes:
    return write_matrix(report.table)
