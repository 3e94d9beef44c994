import secrets
import uuid

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class ApiKey(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_keys")
    name = models.CharField(max_length=64)
    scope = models.CharField(max_length=16, choices=[
        ("read", "Read"), ("read_write", "Read and write"), ("admin", "Admin")])
    key = models.CharField(max_length=64, default=secrets.token_hex, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)


class Team(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=200, blank=True, default="")
    created_at = models.DateTimeField(auto_now_add=True)


class Note(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="notes", editable=False)
    title = models.CharField(max_length=100)
    pinned = models.BooleanField(default=False)
    priority = models.IntegerField(default=3,
                                   validators=[MinValueValidator(1), MaxValueValidator(5)])
    due = models.DateField(null=True, blank=True)
    updated_at = models.DateTimeField(auto_now=True)
