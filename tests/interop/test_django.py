"""Exercisers on Django REST framework: a session, a CSRF token that rotates, and expiry."""
import hpt


def test_as_the_controller_it_logs_in_and_again_when_the_session_expires(django_app):
    django_app.expire_sessions(after=12)
    result = hpt.run("stateless", "--include", "api_keys|teams/$|/account$|sign_in",
                     "--service", "controller", "--examples", 3, env=django_app.env)
    assert result.status == 0 and result.report["leaks"] == []
    assert {operation["status"] for operation in result.report["operations"]} == {"passed"}
    assert "POST /api/teams/" in hpt.named(result, "passed")

    log = django_app.log()
    sign_ins = [entry for entry in log if entry["path"] == "/api/account/signin"]
    assert [entry["status"] for entry in sign_ins].count(200) == 2
    assert all("cookie" not in entry["headers"] for entry in sign_ins if entry["status"] != 200)
    writes = [entry for entry in log if entry["status"] in (201, 204)]
    assert {entry["headers"]["x-csrftoken"] for entry in writes}.isdisjoint(
        entry["headers"].get("x-csrftoken") for entry in sign_ins)
    assert django_app.request("GET", "/api/teams/").text.count("hpt-") == 0


def test_from_its_document_alone_it_makes_the_parents_of_a_nested_resource(django_app):
    result = hpt.run("stateless", "--spec", django_app.spec, "--url", django_app.url,
                     *django_app.header_args, "--include", "notes/.id", "--examples", 2)
    assert result.status == 0 and len(hpt.named(result, "passed")) == 4
    assert django_app.request("GET", "/api/teams/").text.count("hpt-") == 0


def test_a_login_of_the_settings_passes_csrf_and_is_repeated_when_it_expires(django_app, tmp_path):
    (tmp_path / "hippothesis.yaml").write_text(
        "auth:\n  login:\n    operation: POST /api/account/signin\n"
        "    csrf_from: GET /api/account/csrf\n"
        "    body: {email: robot@acme.invalid, password: django-test-password}\n")
    django_app.expire_sessions(after=25)
    result = hpt.run("stateless", "--spec", django_app.spec, "--url", django_app.url,
                     "--include", "teams/(.id./)?$", "--examples", 2, cwd=tmp_path)
    assert (result.status, result.report["leaks"]) == (0, [])
    assert len(hpt.named(result, "passed")) == 6
    assert [entry["status"] for entry in django_app.log()
            if entry["path"] == "/api/account/signin"] == [200, 200]
