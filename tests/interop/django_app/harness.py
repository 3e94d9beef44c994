"""What tests need of the service: a request log, and sessions that expire on demand."""
import json
import os
import threading
import time

from django.contrib.sessions.models import Session
from django.http import HttpResponse
from django.utils import timezone


def middleware(get_response):
    one_at_a_time = threading.Lock()  # a ModelViewSet's update reads, then writes the whole row
    requests_until_expiry = -1

    def handle(request):
        nonlocal requests_until_expiry
        with one_at_a_time:
            if request.path == "/test/expire-sessions":
                requests_until_expiry = int(request.GET["after"])
                return HttpResponse(status=204)
            if requests_until_expiry == 0:
                Session.objects.update(expire_date=timezone.now())
            requests_until_expiry -= 1
            response = get_response(request)
            log(request, response)
            return response

    return handle


def log(request, response):
    with open(os.environ["REQUEST_LOG"], "a") as file:
        print(json.dumps({
            "time": time.time(), "method": request.method, "path": request.path,
            "query": request.META["QUERY_STRING"], "status": response.status_code,
            "headers": {name.lower(): value for name, value in request.headers.items()},
        }), file=file)
