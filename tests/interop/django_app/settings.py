import os

SECRET_KEY = "for tests only"
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "django_app.urls"
USE_TZ = True
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # quick, and guards nothing

INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions",
                  "rest_framework", "drf_spectacular", "django_app"]
MIGRATION_MODULES = {"auth": None, "contenttypes": None, "sessions": None}
MIDDLEWARE = [
    "django_app.harness.middleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
APPEND_SLASH = False
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3",
                         "NAME": "file:db?mode=memory&cache=shared"}}
LOGGING = {"version": 1, "root": {"handlers": ["stderr"]},
           "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
           "disable_existing_loggers": False}
if os.environ.get("DATABASE_FILE"):
    DATABASES["default"]["NAME"] = os.environ["DATABASE_FILE"]
    MIDDLEWARE.remove("django_app.harness.middleware")
    LOGGING = {"version": 1}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "PAGE_SIZE": 5,
}
SPECTACULAR_SETTINGS = {"TITLE": "Console API", "VERSION": "1", "COMPONENT_SPLIT_REQUEST": True,
                        "SERVE_INCLUDE_SCHEMA": False, "SCHEMA_PATH_PREFIX": "/api"}
