#include "util/yaml_line.h"
#include "support/test.h"

static const char text[] = "# a comment\n"
                           "a:\n"
                           "  b/c: &shared\n"
                           "    - x\n"
                           "    - {y: 1,\n"
                           "       z: 2}\n"
                           "d: *shared\n";

static const struct {
    const char *pointer;
    size_t line, depth;
} places[] = {
    {"/a", 2, 1},   {"/a/b~1c/1/z", 6, 4},  {"/a/b~1c/2", 3, 2},
    {"/d/0", 4, 2}, {"/a/nothing/b", 2, 1}, {"/nothing", 0, 0},
};

TEST_EACH(a_pointer_leads_to_the_line_of_as_much_of_it_as_there_is, G_N_ELEMENTS(places))
{
    size_t depth;
    ck_assert_uint_eq(hpt_yaml_line(text, places[_i].pointer, &depth), places[_i].line);
    ck_assert_uint_eq(depth, places[_i].depth);
}
