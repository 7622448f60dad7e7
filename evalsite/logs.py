"""Keeps secret links out of the logs."""

import logging
import re

SECRET_PATH = re.compile(r"(/(?:join|enter|welcome)/)[^\s'\"]+")


class LinkHidingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET_PATH.sub(r"\1[hidden]", super().format(record))
