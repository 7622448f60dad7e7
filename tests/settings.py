"""The real settings, with a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["EVALSITE_HOME"] = folder = tempfile.mkdtemp(prefix="evalsite-tests-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)

from evalsite.settings import *  # noqa: E402, F403
from evalsite.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # On disk, so that threads and locks behave as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": f"{folder}/test.sqlite3"}
# The test server starts a thread for each connection.
DATABASES["default"]["CONN_MAX_AGE"] = 0
SECRET_KEY = "for tests only"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
