// Prints the story of a property that is false, and exits 0 if a machine that is right passes.
#include <hippothesis/hippothesis.h>

#include <cstdlib>
#include <iostream>
#include <string>

static json_t *draw_number(hpt_choices *choices)
{
    return json_pack("{s:I}", "number", static_cast<json_int_t>(hpt_draw_int(choices, 0, 999)));
}

static hpt_verdict is_short(const json_t *args)
{
    std::string text = std::to_string(hpt_json_int(args, "/number"));
    return text.size() < 3 ? hpt_pass() : hpt_fail("/number", "%s has three digits", text.c_str());
}

static hpt_verdict agree(json_t *, const hpt_step *, const json_t *seen)
{
    return hpt_expect("/status", json_integer(0), json_integer(hpt_status(seen)), "no response");
}

static const hpt_rule rules[] = {{.name = "look", .check = agree}};
static const hpt_machine right = {.name = "right", HPT_RULES(rules)};
static const hpt_machine wrong = {.name = "wrong", HPT_PROPERTY(draw_number, is_short)};

int main()
{
    char *story = hpt_test(&wrong, {});
    std::cout << (story ? story : "it passed");
    std::free(story);
    return hpt_test(&right, {.runs = 1}) ? EXIT_FAILURE : EXIT_SUCCESS;
}
