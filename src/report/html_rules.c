/* The business rules in report.html, and a drawing of each lifecycle that was seen. */
#include "report/html_parts.h"

#include "util/text.h"

/* States stand in a row. An arrow to the right arches over them, and one to the left under them. */
#define BOX_WIDTH 130
#define BOX_HEIGHT 30
#define PITCH 180
#define RISE 26 /* of an arrow, for each place that it spans */
#define MARGIN 22
#define MOST_STATES 12
#define LONGEST_STATE 16
#define LONGEST_LABEL 40

typedef struct drawing {
    GString *out;
    const json_t *states, *transitions;
    int count, top; /* of the boxes */
} drawing;

/* The actions (new) that lead from one state to another, with commas between; or NULL. */
static char *actions_between(const drawing *self, int from, int to)
{
    g_autoptr(GString) names = g_string_new(NULL);
    json_t *each;
    size_t i;
    json_array_foreach (self->transitions, i, each)
        if (hpt_json_equal(json_object_get(each, "from"), json_array_get(self->states, from)) &&
            hpt_json_equal(json_object_get(each, "to"), json_array_get(self->states, to)))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   hpt_json_text(each, "/action"));
    return names->len ? hpt_printable(names->str, LONGEST_LABEL) : NULL;
}

/* The most places that an arrow spans, to the right or with -1 to the left. */
static int widest_span(const drawing *self, int direction)
{
    int widest = 0;
    for (int from = 0; from < self->count; from++) {
        for (int to = 0; to < self->count; to++) {
            g_autofree char *actions = actions_between(self, from, to);
            widest = actions ? MAX(widest, (to - from) * direction) : widest;
        }
    }
    return widest;
}

static int middle_of(int state)
{
    return 1 + state * PITCH + BOX_WIDTH / 2;
}

static void append_text(const drawing *self, int x, int y, const char *text)
{
    hpt_markup_new(self->out, "<text x=\"{/0}\" y=\"{/1}\">{/2}</text>\n",
                   json_pack("[i, i, s]", x, y, text));
}

static void append_arrow(const drawing *self, int from, int to, const char *actions)
{
    int span = to - from, side = span > 0 ? -1 : 1, rise = RISE * ABS(span);
    int y = span > 0 ? self->top : self->top + BOX_HEIGHT;
    /* A longer arrow starts nearer the middle, so that it encloses the shorter ones. */
    int inset = -side * MAX(BOX_WIDTH / 2 - 14 * ABS(span), 4);
    int start = middle_of(from) + inset, end = middle_of(to) - inset,
        pull = y + side * rise * 4 / 3;
    g_string_append_printf(self->out,
                           "<path d=\"M%d %dC%d %d %d %d %d %d\"/>"
                           "<polygon points=\"%d,%d %d,%d %d,%d\"/>",
                           start, y, start, pull, end, pull, end, y, end, y, end - 4 + side,
                           y + side * 9, end + 4 + side, y + side * 9);
    append_text(self, (start + end) / 2, y + side * (rise + 9), actions);
}

static void append_state(const drawing *self, int state)
{
    g_autofree char *whole = hpt_json_scalar_text(json_array_get(self->states, state)),
                    *name = hpt_printable(whole, LONGEST_STATE);
    g_string_append_printf(self->out,
                           "<g><rect%s x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"15\"/>",
                           state ? "" : " class=\"first\"", middle_of(state) - BOX_WIDTH / 2,
                           self->top, BOX_WIDTH, BOX_HEIGHT);
    append_text(self, middle_of(state), self->top + BOX_HEIGHT / 2, name);
    g_string_append(self->out, "</g>");
    for (int to = 0; to < self->count; to++) {
        g_autofree char *actions = actions_between(self, state, to);
        if (actions && to != state)
            append_arrow(self, state, to, actions);
    }
}

/* An action that leaves a state as it is gets a line, since most do so in every state. */
static void append_stays(const drawing *self)
{
    for (int state = 0; state < self->count; state++) {
        g_autofree char *actions = actions_between(self, state, state);
        if (actions)
            hpt_markup_new(self->out,
                           "<p class=\"why\">Accepted in {/0} with no change: {/1}</p>\n",
                           json_pack("[O, s]", json_array_get(self->states, state), actions));
    }
}

static void append_lifecycle(GString *out, const json_t *lifecycle)
{
    const json_t *states = json_object_get(lifecycle, "states");
    drawing self = {out, states, json_object_get(lifecycle, "transitions"),
                    (int)MIN(json_array_size(states), MOST_STATES)};
    self.top = MARGIN + RISE * widest_span(&self, 1);
    int width = self.count * PITCH - (PITCH - BOX_WIDTH) + 2,
        height = self.top + BOX_HEIGHT + MARGIN + RISE * widest_span(&self, -1);
    hpt_markup(out, "<div class=\"card\"><h3>{/resource}.{/field}</h3>\n", lifecycle);
    g_string_append_printf(out, "<svg class=\"lifecycle\" width=\"%d\" viewBox=\"0 0 %d %d\">\n",
                           width, width, height);
    for (int state = 0; state < self.count; state++)
        append_state(&self, state);
    g_string_append(out, "</svg>\n");
    append_stays(&self);
    g_string_append(out, "</div>\n");
}

void hpt_html_lifecycles(GString *out, const json_t *report)
{
    const json_t *lifecycles = json_object_get(report, "lifecycles");
    if (!json_array_size(lifecycles))
        return;
    g_string_append(out,
                    "<section id=\"lifecycles\"><h2>Lifecycles that were seen</h2>\n"
                    "<p class=\"why\">Each arrow is an action that was accepted. If one should "
                    "not be there, correct the resource's <code>lifecycle</code> in the "
                    "settings.</p>\n");
    for (size_t i = 0; i < json_array_size(lifecycles); i++)
        if (hpt_json_at(json_array_get(lifecycles, i), "/states/0"))
            append_lifecycle(out, json_array_get(lifecycles, i));
    g_string_append(out, "</section>\n");
}

void hpt_html_business_rules(GString *out, const json_t *report)
{
    const json_t *rules = json_object_get(report, "business_rules");
    if (!json_array_size(rules))
        return;
    g_string_append(out, "<section id=\"business\"><h2>Business rules</h2>\n"
                         "<table class=\"card list\"><tr><th>status<th>resource<th>rule"
                         "<th class=\"n\">checks<th>\n");
    for (size_t i = 0; i < json_array_size(rules); i++)
        hpt_markup(out,
                   "<tr><td><b class=\"status {/status}\">{/status}</b><td>{/resource}"
                   "<td><code>{/path}</code><td class=\"n\">{/checks}<td class=\"why\">{/reason}\n",
                   json_array_get(rules, i));
    g_string_append(out, "</table></section>\n");
}
