/* A test for pytest, which also runs by itself. runtime.py has the functions that it calls. */
#include "export/template.h"
#include "export/writer.h"
#include "util/json_edit.h"

#define TEXT(...) hpt_script_printf(script, __VA_ARGS__)
#define LINE_WIDTH 100

static const char *string_of(hpt_script *script, const char *text)
{
    return hpt_python_string(script, text);
}

/* Takes the arguments. Those that do not fit go on lines of their own. */
static void write_call(hpt_writer *writer, const char *start, GPtrArray *arguments)
{
    g_autoptr(GPtrArray) taken = arguments;
    g_autoptr(GString) line = g_string_append_c(g_string_new(start), '(');
    int column = (int)line->len;
    for (guint i = 0; i < taken->len; i++) {
        if (i && line->len + strlen(taken->pdata[i]) + 4 * (size_t)writer->depth >
                     LINE_WIDTH - strlen(",  ")) {
            hpt_write_line(writer, "%s,", line->str);
            g_string_printf(line, "%*s", column, "");
        } else if (i) {
            g_string_append(line, ", ");
        }
        g_string_append(line, taken->pdata[i]);
    }
    hpt_write_line(writer, "%s)", line->str);
}

/* Python would round a decimal that has more digits than a double. */
static bool has_long_decimal(const json_t *value)
{
    const char *key;
    json_t *member;
    size_t i;
    bool has = hpt_number_digits(value) && !hpt_json_is_integer(value);
    json_object_foreach ((json_t *)value, key, member)
        has |= has_long_decimal(member);
    json_array_foreach (value, i, member)
        has |= has_long_decimal(member);
    return has;
}

static const char *json_as_text(hpt_script *script, const json_t *value)
{
    g_autofree char *dumped = hpt_json_dump(value);
    g_autoptr(GString) text = g_string_new(dumped);
    g_string_replace(text, HPT_TEMPLATE_NUL, "\\u0000", 0);
    HPT_EACH_OF(hpt_variable, script->variables, 0, each)
    g_string_replace(text, TEXT("\"%s\"", hpt_template_of(script, each, HPT_AS_JSON_VALUE)),
                     hpt_template_of(script, each, HPT_IN_TEXT), 0);
    return string_of(script, text->str);
}

static GPtrArray *arguments_of(hpt_script *script, const hpt_sending *sending)
{
    const hpt_outgoing *request = &sending->request;
    GPtrArray *arguments = g_ptr_array_new();
    json_auto_t *headers = json_copy(request->headers);
    bool is_value =
        request->json && !json_is_null(request->json) && !has_long_decimal(request->json);
    g_ptr_array_add(arguments,
                    (void *)TEXT("\"%s\", %s", request->method, string_of(script, request->path)));
    if (sending->walk)
        g_ptr_array_add(arguments, (void *)hpt_python_value(script, sending->walk));
    if (!g_str_equal(sending->caller, HPT_USUAL_CALLER))
        g_ptr_array_add(arguments, (void *)TEXT("caller=\"%s\"", sending->caller));
    if (is_value && hpt_text_is(headers, "/Content-Type", "application/json"))
        json_object_del(headers, "Content-Type");
    if (json_object_size(headers))
        g_ptr_array_add(arguments, (void *)TEXT("headers=%s", hpt_python_value(script, headers)));
    if (is_value)
        g_ptr_array_add(arguments,
                        (void *)TEXT("body=%s", hpt_python_value(script, request->json)));
    else if (request->json || request->text)
        g_ptr_array_add(arguments, (void *)TEXT("data=%s.encode(%s)",
                                                request->json ? json_as_text(script, request->json)
                                                              : string_of(script, request->text),
                                                request->is_binary ? "\"latin-1\"" : ""));
    return arguments;
}

static void send_request(hpt_writer *writer, const hpt_sending *sending)
{
    hpt_script *script = writer->script;
    GPtrArray *arguments = arguments_of(script, sending);
    if (sending->until)
        g_ptr_array_add(arguments, (void *)TEXT("until=lambda %s: %s, %s=%s", sending->name,
                                                sending->until->python,
                                                sending->may_miss ? "or_after" : "within",
                                                hpt_seconds_text(script, sending->within)));
    write_call(writer, TEXT("%s = %s", sending->name, sending->walk ? "walk" : "send"), arguments);
}

static void note(hpt_writer *writer, const char *verb, const hpt_sending *sending)
{
    write_call(writer, verb, arguments_of(writer->script, sending));
}

static void statuses(hpt_writer *writer, const char *verb, const char *response, const char *words)
{
    hpt_write_line(writer, "%s(%s, \"%s\")", verb, response, words);
}

static void pause_for(hpt_writer *writer, const char *seconds)
{
    hpt_write_line(writer, "time.sleep(%s)", seconds);
}

static void take(hpt_writer *writer, const hpt_variable *variable)
{
    if (variable->must_be_new)
        hpt_write_line(writer, "must_be_new(%s, run)", variable->source->name);
    hpt_write_line(writer, variable->source ? "%s = take(%s)" : "%s = %s", variable->name,
                   variable->term->python);
}

static void if_accepted(hpt_writer *writer, const char *response)
{
    hpt_write_line(writer, "if %s[\"ok\"]:", response);
    writer->depth++;
}

static void if_holds(hpt_writer *writer, const hpt_term *term)
{
    hpt_write_line(writer, "if %s:", term->python);
    writer->depth++;
}

static void end_if(hpt_writer *writer)
{
    writer->depth--;
}

static void branch(hpt_writer *writer, const char *name, const char *set)
{
    g_auto(GStrv) names = g_strsplit(set, " ", 0);
    g_autofree char *chain = g_strjoinv(" = ", names), *list = g_strjoinv(", ", names);
    hpt_write_line(writer, "%s = None\n", chain);
    hpt_write_line(writer, "def %s():", name);
    writer->depth++;
    hpt_write_line(writer, "nonlocal %s", list);
}

static void end_branch(hpt_writer *writer)
{
    writer->depth--;
    g_string_append_c(writer->out, '\n');
}

static void race(hpt_writer *writer, const char *branches)
{
    g_auto(GStrv) names = g_strsplit(branches, " ", 0);
    g_autofree char *list = g_strjoinv(", ", names);
    hpt_write_line(writer, "race(%s)", list);
}

static void retry(hpt_writer *writer, double seconds)
{
    hpt_write_line(writer,
                   "for _ in attempts(float(os.environ.get(\"HIPPOTHESIS_LAG\", %s))):  # seconds",
                   hpt_seconds_text(writer->script, seconds));
    writer->depth++;
}

static void point(hpt_writer *writer, const hpt_term *term, bool is_retried)
{
    if (!is_retried) {
        hpt_write_line(writer, "assert %s, FAULT", term->python);
        return;
    }
    hpt_write_line(writer, "is_right = %s", term->python);
    hpt_write_line(writer, "if is_right:");
    hpt_write_line(writer, "    break");
    writer->depth--;
    hpt_write_line(writer, "assert is_right, FAULT");
}

static void begin(hpt_writer *writer, const hpt_frame *frame)
{
    hpt_script *script = writer->script;
    for (const char *const *module =
             (const char *[]){"http.client", "json", "os", "random", "re", "signal", "string",
                              "sys", "time", "urllib.parse", NULL};
         *module; module++)
        hpt_write_line(writer, "import %s", *module);
    hpt_write_line(writer, "\nFAULT = %s", string_of(script, frame->fault));
    hpt_write_line(writer, "ROUNDS = int(os.environ.get(\"HIPPOTHESIS_ROUNDS\", %u))",
                   frame->rounds);
    hpt_write_line(writer, "PATIENCE = %s  # seconds, for a delete that is refused as busy\n\n",
                   hpt_seconds_text(script, frame->patience));
    hpt_write_line(writer, "def reproduce(run, fresh):");
    writer->depth++;
}

static void write_caller(hpt_writer *writer, const hpt_caller *caller)
{
    hpt_script *script = writer->script;
    hpt_write_line(writer, "add_caller(\"%s\", \"%s\", \"%s\")", caller->name, caller->url_variable,
                   caller->headers_from);
    for (guint at = 0; at < caller->credentials->len; at++) {
        const hpt_credential *each = &g_array_index(caller->credentials, hpt_credential, at);
        GPtrArray *arguments = g_ptr_array_new();
        g_ptr_array_add(arguments,
                        (void *)TEXT("\"%s\", \"%s\", \"%s\", %s", caller->name, each->in,
                                     each->name, string_of(script, each->prefix)));
        for (size_t i = 0; i < G_N_ELEMENTS(each->variables) && each->variables[i]; i++)
            g_ptr_array_add(arguments, (void *)TEXT("\"%s\"", each->variables[i]));
        write_call(writer, "credential", arguments);
    }
    if (!caller->login)
        return;
    GPtrArray *arguments = g_ptr_array_new();
    json_auto_t *known = hpt_fields(
        caller->login, "csrf_from path csrf_cookie csrf_header session_cookie body cookie token");
    const char *key;
    json_t *value;
    g_ptr_array_add(arguments, (void *)TEXT("\"%s\"", caller->name));
    json_object_foreach (known, key, value)
        g_ptr_array_add(arguments, (void *)TEXT("%s=%s", key, hpt_python_value(script, value)));
    write_call(writer, "log_in", arguments);
}

static void end(hpt_writer *writer, const hpt_frame *frame)
{
    writer->depth = 0;
    hpt_write_line(writer, "\n\ndef set_up_callers():");
    writer->depth++;
    for (guint i = 0; i < frame->callers->len; i++)
        write_caller(writer, &g_array_index(frame->callers, hpt_caller, i));
    writer->depth = 0;
    hpt_write_line(writer, "\n\ndef test_%s():\n    run_under_pytest()\n", frame->test_name);
}

const hpt_speech hpt_speech_pytest = {
    "#!/usr/bin/env python3",
    hpt_runtime_py,
    "pytest, or only Python 3",
    begin,
    end,
    send_request,
    note,
    statuses,
    pause_for,
    take,
    if_accepted,
    if_holds,
    branch,
    retry,
    end_if,
    end_branch,
    race,
    point,
};
