"""usage: REQUEST_LOG=FILE python3 -m django_app PORT"""
import os
import sys

import uvicorn
from django.contrib.auth import get_user_model
from django.core.asgi import get_asgi_application
from django.core.management import call_command

os.environ["DJANGO_SETTINGS_MODULE"] = "django_app.settings"
application = get_asgi_application()

call_command("migrate", run_syncdb=True, verbosity=0)
user = get_user_model().objects.create_user("robot@acme.invalid", password="django-test-password")
user.api_keys.create(name="default", scope="admin", key="django-test-key")

uvicorn.run(application, host="127.0.0.1", port=int(sys.argv[1]), lifespan="off",
            log_level="warning")
