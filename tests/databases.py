"""Databases beside the test database, for the ORM to use for a while."""

import environ

from judging.services.database import standing_in


def using_database(url):
    database = environ.Env.db_url_config(url)
    if url.startswith("sqlite"):
        database["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 60}
    return standing_in(database)
