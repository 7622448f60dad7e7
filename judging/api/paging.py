"""Lists come in pages that follow a row's id, so that new rows never shift or repeat old ones."""

import re

from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request


class IdCursorPagination(CursorPagination):
    ordering = "pk"
    page_size = 100
    max_page_size = 1000
    page_size_query_param = "limit"
    page_size_query_description = f"Rows a page: {page_size} by default, {max_page_size:,} at most."
    cursor_query_description = "Comes with the `next` address."

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if (
            cursor
            and cursor.position is not None
            and not re.fullmatch(r"\d{1,18}", cursor.position)
        ):
            raise NotFound(self.invalid_cursor_message)
        return cursor
