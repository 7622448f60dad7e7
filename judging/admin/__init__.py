"""The Django admin: for finding things. Its few changes go through the services."""

from judging.admin import accounts, studies, work
from judging.admin.sites import site

__all__ = ["accounts", "site", "studies", "work"]
