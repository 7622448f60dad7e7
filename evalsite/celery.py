"""The Celery app, for `celery -A evalsite worker` and other tools that ask for one."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
django.setup()

from judging.jobs.consumer import worker_app  # noqa: E402

app = worker_app()
