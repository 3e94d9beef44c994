#include "util/behaviour.h"

/* In the order of their bits. */
static const struct {
    const char *name, *meaning;
} all[] = {
    {"exact", "The service keeps the value as it was written"},
    {"rounded", "The service rounds a number or a time"},
    {"sanitised", "The service escapes or strips markup"},
    {"reformatted", "The service writes a text in a form of its own"},
    {"extended", "The service adds elements to a list"},
    {"completed", "The service puts ids or times of its own inside an object"},
    {"kept_by_replace",
     "A replace keeps a field that it leaves out, though the field has a default"},
    {"clamped", "The service moves a value into a range that its schema does not give"},
    {"rewritten", "The service stores another value, made from the one that it was sent"},
    {"owned", "The service sets a field itself, whatever it is sent"},
    {"conditional", "The service stores a field only beside certain values of other fields"},
    {"ignored_by_create", "A create ignores a field that an update stores"},
    {"ignored_by_patch", "A patch ignores a field that another write stores"},
    {"ignored_by_replace", "A replace ignores a field that another write stores"},
    {"hidden", "Reads show a field blank or masked"},
    {"unlisted", "A list shows a field blank or masked, and a read shows its value"},
    {"sole", "Setting a flag on one instance clears it on the others"},
    {"ranked", "Giving one instance a number moves the numbers of the others"},
    {"outlives", "An instance stays when its parent is deleted"},
    {"reused", "A create with the id of an existing instance writes to that instance"},
};

const char *hpt_behaviour_name(hpt_behaviour behaviour)
{
    return all[g_bit_nth_lsf(behaviour, -1)].name;
}

const char *hpt_behaviour_meaning(hpt_behaviour behaviour)
{
    return all[g_bit_nth_lsf(behaviour, -1)].meaning;
}

unsigned hpt_behaviours_of(const json_t *names)
{
    unsigned behaviours = 0, bit = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        behaviours |= hpt_behaviours_of(json_array_get(names, i));
    if (!names || json_is_array(names))
        return behaviours;
    while (bit < G_N_ELEMENTS(all) && g_strcmp0(json_string_value(names), all[bit].name) != 0)
        bit++;
    return 1U << bit;
}

json_t *hpt_behaviour_names(unsigned behaviours)
{
    json_t *names = json_array();
    for (unsigned bit = 0; bit < G_N_ELEMENTS(all); bit++)
        if (behaviours >> bit & 1)
            json_array_append_new(names, json_string(all[bit].name));
    return names;
}

char *hpt_behaviour_choices(void)
{
    GString *choices = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_string_append_printf(choices, "%s%s", i ? ", " : "", all[i].name);
    return g_string_free(choices, FALSE);
}
