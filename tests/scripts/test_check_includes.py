import subprocess

import pytest

import hpt

HEADERS = ["include/hippothesis/machine.h", "src/util/json.h", "src/util/json_edit.h",
           "src/engine/choices/random.h", "src/engine/run/run.h", "src/engine/shrink/value.h",
           "src/openapi/document/document.h", "src/clients/http/client.h", "src/resources/client.h",
           "src/clients/marqo/login.h", "src/models/marqo/text.h", "src/models/store/store.h",
           "src/sandbox/sandbox.h"]


def check(top, files):
    """What the script says of a tree with these files. It fails exactly when it says something."""
    for path, text in {**dict.fromkeys(HEADERS, ""), **files}.items():
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        (top / path).write_text(text)
    done = subprocess.run([hpt.SOURCE / "scripts/check-includes", top], capture_output=True,
                          text=True)
    assert done.returncode == bool(done.stderr)
    return done.stderr


def function(name, body=""):
    return f"const char *{name}(int first,\n    int second)\n{{\n    {body};\n}}\n"


@pytest.mark.parametrize("source, include", [
    ("src/cli/a.c", '"sandbox/sandbox.h"'),
    ("src/sandbox/a.c", '"util/json.h"'),
    ("src/engine/findings/a.c", '"engine/choices/random.h"'),
    ("src/machines/marqo/stateless/a.c", '"clients/marqo/login.h"'),
    ("src/models/store/a.c", "<glib.h>"),
    ("examples/shop/a.c", "<hippothesis/machine.h>"),
])
def test_an_include_that_follows_the_layers_passes(tmp_path, source, include):
    assert check(tmp_path, {source: f"#include {include}\n"}) == ""


@pytest.mark.parametrize("source, include", [
    ("src/util/a.c", '"engine/choices/random.h"'),
    ("src/engine/choices/a.c", '"engine/run/run.h"'),
    ("src/engine/run/a.h", '"../shrink/value.h"'),
    ("src/engine/findings/a.c", '"openapi/document/document.h"'),
    ("src/clients/http/a.c", '"resources/client.h"'),
    ("src/resources/a.c", '"clients/marqo/login.h"'),
    ("src/models/store/a.c", "<engine/run/run.h>"),
    ("src/models/marqo/a.c", '"models/store/store.h"'),
    ("src/models/store/a.c", '"models/marqo/text.h"'),
    ("src/machines/laws/a.c", '"sandbox/sandbox.h"'),
    ("src/machines/laws/a.c", '"models/marqo/text.h"'),
    ("src/machines/stateless/a.c", '"clients/marqo/login.h"'),
    ("src/machines/audit/a.c", '"clients/marqo/login.h"'),
    ("src/sandbox/a.c", '"models/marqo/text.h"'),
    ("src/sandbox/a.c", '"util/json_edit.h"'),
    ("src/sandbox/a.c", '"engine/choices/random.h"'),
    ("include/hippothesis/a.h", '"engine/run/run.h"'),
    ("examples/shop/a.c", '"util/json.h"'),
])
def test_an_include_against_the_layers_fails_with_its_place(tmp_path, source, include):
    said = check(tmp_path, {source: f"\n#include {include}\n"})
    assert said.startswith(f"{source}:2: includes src/")


def test_a_new_folder_must_be_given_its_place(tmp_path):
    assert "src/extras/a.c: its folder has no entry" in check(tmp_path, {"src/extras/a.c": ""})


@pytest.mark.parametrize("caller, allowed", [("src/engine/run/a.c", False),
                                             ("src/models/store/a.c", True),
                                             ("examples/shop/a.c", True)])
def test_a_call_through_a_public_header_follows_the_layers(tmp_path, caller, allowed):
    said = check(tmp_path, {"include/hippothesis/http.h": "HPT_API int hpt_send(void);\n",
                            "src/clients/http/call.c": function("hpt_send"),
                            caller: function("mine", "hpt_send()")})
    assert said == ("" if allowed else f"{caller}:4: calls hpt_send of src/clients/http/call.c, "
                                       "which src/engine/run/ may not use\n")


def test_a_source_and_its_header_are_one_module(tmp_path):
    said = check(tmp_path, {"src/util/a.c": '#include "b.h"\n', "src/util/a.h": "",
                            "src/util/b.c": '#include "a.h"\n', "src/util/b.h": ""})
    assert said.splitlines() == ["a circle of 2 modules:",
                                 "    src/util/a.c:1: includes src/util/b.h",
                                 "    src/util/b.c:1: includes src/util/a.h"]


def test_a_shared_header_does_not_hide_a_circle_of_calls(tmp_path):
    said = check(tmp_path, {"src/util/a.c": function("hpt_a", "hpt_b(1, 2)"),
                            "src/util/b.c": function("hpt_b", "later(hpt_c)"),
                            "src/util/c.c": function("hpt_c", "hpt_a(1, 2)")})
    assert said.startswith("a circle of 3 modules:\n    src/util/a.c:4: calls hpt_b of")


@pytest.mark.parametrize("mention", ["/* hpt_a() */\n", 'char *name = "hpt_a()";\n',
                                     "int hpt_a(void);\n", "static int hpt_a(void)\n{\n}\n"])
def test_a_comment_a_string_or_a_declaration_is_no_call(tmp_path, mention):
    assert check(tmp_path, {"src/util/a.c": function("hpt_a", "hpt_b(1, 2)"),
                            "src/util/b.c": mention + function("hpt_b")}) == ""


def test_two_folders_of_one_layer_may_not_use_each_other(tmp_path):
    said = check(tmp_path, {"src/cli/a.c": '#include "more/b.h"\n', "src/cli/more/b.h": "",
                            "src/cli/more/c.c": '#include "cli/d.h"\n', "src/cli/d.h": ""})
    assert said.startswith("a circle of 2 folders:")


@pytest.mark.parametrize("path, text", [
    ("src/clients/http/a.c", "/* As MARQO does. */"),
    ("src/cli/main.c", 'getenv("HIPPOTHESIS_CONTROLLER_URL");'),
    ("src/resources/a.h", "int system_account_id;"),
    ("src/report/report.js", "// Hippodrome"),
    ("include/hippothesis/a.h", "int search_proxy;"),
])
def test_generic_code_may_not_name_marqo(tmp_path, path, text):
    assert check(tmp_path, {path: f"\n{text}\n"}).startswith(f"{path}:2: ")


@pytest.mark.parametrize("path", ["src/cli/marqo.c", "src/sandbox/a.c", "src/models/marqo/a.c",
                                  "src/clients/build.am"])
def test_its_own_files_may_name_marqo(tmp_path, path):
    assert check(tmp_path, {path: "marqo\n"}) == ""


def test_a_type_has_one_definition(tmp_path):
    files = {"src/util/a.h": "typedef enum hpt_a {\n} hpt_a;\n", "src/util/b.h": "struct hpt_a;\n"}
    assert check(tmp_path, files) == ""
    assert check(tmp_path, {"src/util/b.h": "struct hpt_a {\n};\n"}) == \
        "src/util/b.h:1: hpt_a is also defined in src/util/a.h\n"
