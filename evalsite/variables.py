"""The environment variables that can be got wrong, checked so that the message names them."""

import os
import re
from importlib.util import find_spec
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")


def matching(name: str, pattern: str, wanted: str, default: str = "") -> str:
    """The value is never quoted back, since it may hold a password."""
    value = os.environ.get(name, "").strip()
    if value and not re.fullmatch(pattern, value, re.IGNORECASE):
        raise ImproperlyConfigured(f"{name} must be {wanted}.")
    return value or default


def require_driver(package: str, name: str) -> None:
    if not find_spec(package):
        raise ImproperlyConfigured(
            f"{name} needs {package}. In Evalsite's folder, run: pip install '.[deploy]'"
        )


def site_url() -> str:
    wanted = "an address with no path, such as https://rate.example.org"
    url = matching("EVALSITE_URL", r"https?://([a-z\d._-]+|\[[a-f\d:]+\])(:\d+)?/?", wanted)
    return url.lower().rstrip("/")


def database() -> dict[str, Any]:
    wanted = "postgres://USER:PASSWORD@HOST/NAME or sqlite:////PATH"
    url = matching("DATABASE_URL", r"postgres(ql)?://.+|sqlite:///.+", wanted)
    if not url.startswith("sqlite"):
        require_driver("psycopg", "DATABASE_URL")
    try:
        return environ.Env.db_url_config(url)
    except ValueError:
        raise ImproperlyConfigured(
            f"DATABASE_URL must be {wanted}, with any / # ? or @ in the password percent-encoded."
        ) from None


def broker_url() -> str:
    url = matching("CELERY_BROKER_URL", r"rediss?://.+", "redis://HOST:PORT/NUMBER or rediss://…")
    if url:
        require_driver("redis", "CELERY_BROKER_URL")
    return url


def job_lease_seconds() -> float:
    wanted = "a number of seconds, 1 or more"
    return float(matching("EVALSITE_JOB_LEASE_SECONDS", r"[1-9]\d{0,5}(\.\d+)?", wanted, "30"))


def log_level() -> str:
    wanted = f"one of {', '.join(LOG_LEVELS)}"
    return matching("EVALSITE_LOG_LEVEL", "|".join(LOG_LEVELS), wanted, "INFO").upper()
