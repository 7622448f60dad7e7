SECRET_KEY = "for tests"
from evalsite.templating import TEMPLATES  # noqa
