"""usage: REQUEST_LOG=FILE python3 -m django_app PORT [DATABASE_FILE]

With a file for its database it is served as `runserver` would: a thread for each connection, and
no lock. It then has the races of any ModelViewSet.
"""
import os
import sys

import uvicorn
from django.contrib.auth import get_user_model
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.core.servers import basehttp
from django.core.wsgi import get_wsgi_application

port, threaded = int(sys.argv[1]), len(sys.argv) > 2
os.environ["DJANGO_SETTINGS_MODULE"] = "django_app.settings"
os.environ["DATABASE_FILE"] = sys.argv[2] if threaded else ""
application = get_wsgi_application() if threaded else get_asgi_application()

call_command("migrate", run_syncdb=True, verbosity=0)
user = get_user_model().objects.create_user("robot@acme.invalid", password="django-test-password")
user.api_keys.create(name="default", scope="admin", key="django-test-key")

if threaded:
    basehttp.WSGIRequestHandler.disable_nagle_algorithm = True
    basehttp.run("127.0.0.1", port, application, threading=True)
else:
    uvicorn.run(application, host="127.0.0.1", port=port, lifespan="off", log_level="warning")
