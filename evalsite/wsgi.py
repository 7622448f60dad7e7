import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
site = get_wsgi_application()

from evalsite.turns import taking_turns  # noqa: E402

application = taking_turns(site)
