"""The one settings file. docs/operations.md lists the environment variables that drive it."""

from pathlib import Path
from urllib.parse import urlsplit

from campaigns import sizes

from . import __version__, environment, shell

PACKAGE_DIR = Path(__file__).resolve().parent
# The wheel carries a copy of the templates, which goes stale in an editable install.
IN_CHECKOUT = (PACKAGE_DIR.parent / "manage.py").is_file() and (PACKAGE_DIR.parent / "templates").is_dir()
TEMPLATES_DIR = (PACKAGE_DIR.parent if IN_CHECKOUT else PACKAGE_DIR) / "templates"
COMMAND = shell.public_command(PACKAGE_DIR.parent)
RELEASE = __version__

DEBUG = environment.flag("FLUFFHAMMER_DEBUG")
DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
REDIS_URL = environment.redis_url()
PUBLIC_URL = environment.public_url()
WEBHOOK_HOSTS = environment.webhook_hosts()
INVITE_ONLY = environment.invite_only()

INSTALLED_APPS = [
    "campaigns",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular",
]
MIDDLEWARE = [
    "fluffhammer.middleware.content_security_policy",
    "fluffhammer.middleware.known_hosts",
    "fluffhammer.idle_connections.close_when_idle",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "campaigns.web.repeats.OncePerForm",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "fluffhammer.middleware.AddTrailingSlash",
    "fluffhammer.upload_limits.upload_limit",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "fluffhammer.deleted_accounts.AnswerAsLoggedOut",
    "campaigns.http.costly_reads.take_turns",
]
CSRF_FAILURE_VIEW = "campaigns.web.access.stale_form"
ROOT_URLCONF = "fluffhammer.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATES_DIR],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "campaigns.web.access.sign_up_policy",
            ]
        },
    }
]

# Pieces of a battle's page, each kept by the values that it is drawn from, so that none can be stale.
CACHES = {
    name: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 10_000}}
    for name in ("default", "template_fragments")
}

LANGUAGE_CODE = "en-gb"
USE_I18N = False  # There is one language, and Django would look it up for every number on a page.
TIME_ZONE = environment.time_zone()

# Served straight from the packages, so there is no collectstatic step to forget.
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "campaigns.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
SESSION_ENGINE = "campaigns.sessions"
SESSION_COOKIE_AGE = 180 * 24 * 60 * 60  # A season, so that nobody hunts for a password at the table.
# Cookies ignore the port, so Django's usual names would clash with any other project on localhost.
SESSION_COOKIE_NAME = "fluffhammer_session"

MAX_UPLOAD_BYTES = sizes.MAX_UPLOAD_BYTES
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_UPLOAD_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_NUMBER_FILES = 20

# Django cannot say "any IP address", which a laptop on a shop's Wi-Fi needs: `known_hosts` does the check.
ALLOWED_HOSTS = ["*"]
KNOWN_HOSTS = environment.text("FLUFFHAMMER_ALLOWED_HOSTS").lower().replace(",", " ").split()
if PUBLIC_URL:
    KNOWN_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

BEHIND_HTTPS = PUBLIC_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_HTTPS
# Browsers refuse this header over plain HTTP, with an error in the console.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if BEHIND_HTTPS else None
if BEHIND_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # Subdomains and the browsers' preload list are for the domain's owner to commit to.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "campaigns.api.schema.Operation", "URL_FORMAT_OVERRIDE": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "Fluffhammer",
    "DESCRIPTION": "A campaign server for Fluffhammer 40k, an unofficial fan project.",
    "VERSION": __version__,
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": ["campaigns.api.schema.describe_shapes"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"tokens": {"()": "fluffhammer.log_filters.HideTokens"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Refused actions and short queues are normal, so they are not logged.
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR", "filters": ["tokens"]},
        "waitress.queue": {"level": "ERROR"},
    },
}
