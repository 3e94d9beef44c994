from django.contrib.auth import authenticate, login
from django.utils.decorators import method_decorator
from django.views.decorators.csrf import csrf_protect, ensure_csrf_cookie
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import (authentication, exceptions, generics, mixins, pagination, serializers,
                            views, viewsets)
from rest_framework.response import Response

from .models import ApiKey, Note, Team


class Conflict(exceptions.APIException):
    status_code = 409


class KeyAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request):
        key = ApiKey.objects.filter(key=request.headers.get("X-Api-Key", "")).first()
        return key and (key.owner, key)

    def authenticate_header(self, request):
        return "Api-Key"


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "apiKey"

    def get_security_definition(self, auto_schema):
        return {"type": "apiKey", "in": "header", "name": "x-api-key"}


class OnePage(pagination.BasePagination):
    def paginate_queryset(self, queryset, request, view=None):
        return list(queryset)

    def get_paginated_response(self, data):
        return Response({"results": data})

    def get_paginated_response_schema(self, schema):
        return {"type": "object", "properties": {"results": schema}}


class SignInSerializer(serializers.Serializer):
    email = serializers.EmailField(max_length=254)
    password = serializers.CharField(max_length=128, trim_whitespace=False)


class AccountSerializer(serializers.Serializer):
    email = serializers.CharField(source="username")
    system_account_id = serializers.CharField(default="acme")


class IndexSerializer(serializers.Serializer):
    indexName = serializers.CharField()
    indexStatus = serializers.CharField()


class ApiKeySerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiKey
        exclude = ["owner"]
        extra_kwargs = {"name": {"trim_whitespace": False}}


class TeamSerializer(serializers.ModelSerializer):
    note_count = serializers.IntegerField(source="notes.count", read_only=True)

    class Meta:
        model = Team
        fields = "__all__"


class NoteSerializer(serializers.ModelSerializer):
    class Meta:
        model = Note
        fields = "__all__"


class PublicView(views.APIView):
    authentication_classes = []
    permission_classes = []


@method_decorator(ensure_csrf_cookie, name="dispatch")
class CsrfView(PublicView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request):
        return Response({})


@method_decorator(csrf_protect, name="dispatch")
class SignInView(PublicView):
    @extend_schema(request=SignInSerializer,
                   responses={200: OpenApiTypes.OBJECT, 401: OpenApiTypes.OBJECT})
    def post(self, request):
        form = SignInSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        user = authenticate(username=form.data["email"], password=form.data["password"])
        if user is None:
            return Response({"detail": "Wrong e-mail address or password."}, status=401)
        login(request, user)  # this also rotates the CSRF token
        return Response({})


class AccountView(generics.RetrieveAPIView):
    serializer_class = AccountSerializer

    def get_object(self):
        return self.request.user


class IndexesView(generics.ListAPIView):
    authentication_classes = [KeyAuthentication]
    serializer_class = IndexSerializer
    pagination_class = OnePage
    queryset = [{"indexName": "shop", "indexStatus": "READY"}]


class ApiKeyViewSet(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin,
                    viewsets.GenericViewSet):
    queryset = ApiKey.objects.order_by("created_at")
    serializer_class = ApiKeySerializer
    pagination_class = OnePage

    def perform_create(self, serializer):
        if self.queryset.filter(name=serializer.validated_data["name"]).exists():
            raise Conflict("A key has this name.")
        serializer.save(owner=self.request.user)


class TeamViewSet(viewsets.ModelViewSet):
    queryset = Team.objects.order_by("created_at")
    serializer_class = TeamSerializer


@extend_schema(parameters=[OpenApiParameter("team_id", OpenApiTypes.UUID, OpenApiParameter.PATH)])
class NoteViewSet(viewsets.ModelViewSet):
    queryset = Note.objects.order_by("id")
    serializer_class = NoteSerializer
    lookup_value_regex = "[0-9]{1,18}"  # a longer number overflows SQLite's integers

    def team(self):
        return generics.get_object_or_404(Team, pk=self.kwargs["team_id"])

    def filter_queryset(self, queryset):
        return queryset.filter(team=self.team())

    def perform_create(self, serializer):
        serializer.save(team=self.team())
