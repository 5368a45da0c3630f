"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("FLUFFHAMMER_") or name == "REDIS_URL"]:
    del os.environ[name]
os.environ["FLUFFHAMMER_DATA_DIR"] = tempfile.mkdtemp(prefix="fluffhammer-tests-")
atexit.register(shutil.rmtree, os.environ["FLUFFHAMMER_DATA_DIR"], ignore_errors=True)

from fluffhammer.settings import *  # noqa: E402, F403
from fluffhammer.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or every test's client would list all the static files again.

# The live server's threads come and go, and must not leave connections open.
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that threads race as they do in earnest.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
