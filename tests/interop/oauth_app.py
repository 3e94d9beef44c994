"""usage: REQUEST_LOG=FILE python3 oauth_app.py PORT SECONDS

The teams and notes of django_app behind django-oauth-toolkit, with tokens that last SECONDS.
A refresh revokes the old access token and the old refresh token.
"""
import sys

import uvicorn
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.urls import include, path

from django_app import settings as shared

TOOLKIT = "oauth2_provider.contrib.rest_framework"

settings.configure(**{
    **{name: value for name, value in vars(shared).items() if name.isupper()},
    "ROOT_URLCONF": __name__,
    "INSTALLED_APPS": [*shared.INSTALLED_APPS, "oauth2_provider"],
    "MIGRATION_MODULES": {**shared.MIGRATION_MODULES, "oauth2_provider": None},
    "OAUTH2_PROVIDER": {"ACCESS_TOKEN_EXPIRE_SECONDS": int(sys.argv[2])},
    "REST_FRAMEWORK": {
        **shared.REST_FRAMEWORK,
        "DEFAULT_AUTHENTICATION_CLASSES": [f"{TOOLKIT}.OAuth2Authentication"],
        "DEFAULT_PERMISSION_CLASSES": [f"{TOOLKIT}.TokenHasReadWriteScope"]},
    "SPECTACULAR_SETTINGS": {**shared.SPECTACULAR_SETTINGS, "OAUTH2_FLOWS": ["clientCredentials"],
                             "OAUTH2_TOKEN_URL": "/o/token/", "SCHEMA_PATH_PREFIX_TRIM": True},
})
application = get_asgi_application()


def set_up():
    """These modules can be imported only once Django is ready."""
    from drf_spectacular.views import SpectacularAPIView
    from oauth2_provider.models import Application
    from oauth2_provider.views import TokenView

    from django_app.urls import teams

    call_command("migrate", run_syncdb=True, verbosity=0)
    user = get_user_model().objects.create_user("robot", password="oauth-test-password")
    for grant in ("client-credentials", "password"):
        Application.objects.create(client_id=grant, client_secret="oauth test+secret", user=user,
                                   client_type="confidential", authorization_grant_type=grant)
    return [path("o/token/", TokenView.as_view()), path("api/", include(teams.urls)),
            path("api/schema/", SpectacularAPIView.as_view())]


urlpatterns = set_up()
uvicorn.run(application, host="127.0.0.1", port=int(sys.argv[1]), lifespan="off",
            log_level="warning")
