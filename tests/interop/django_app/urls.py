from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from . import views

# The catalog's routes have no trailing slash; the others keep the framework's default.
catalog = SimpleRouter(trailing_slash=False)
catalog.register("api_keys", views.ApiKeyViewSet)
teams = SimpleRouter()
teams.register("teams", views.TeamViewSet)
teams.register("teams/(?P<team_id>[^/.]+)/notes", views.NoteViewSet)

urlpatterns = [
    path("api/account", views.AccountView.as_view()),
    path("api/account/csrf", views.CsrfView.as_view()),
    path("api/account/signin", views.SignInView.as_view()),
    path("api/v2/indexes", views.IndexesView.as_view()),
    path("api/schema/", SpectacularAPIView.as_view()),
    path("api/", include(catalog.urls + teams.urls)),
]
