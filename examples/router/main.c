#include "machines.h"
#include "router.h"

int main(int argc, char **argv)
{
    static const hpt_bug bugs[] = {
        {"empty-segment", "a parameter matches an empty piece", &router_bug_empty_segment},
        {NULL},
    };
    static const hpt_machine *const machines[] = {&router_machine, &headers_machine, NULL};
    return hpt_main_with_bugs(argc, argv, machines, bugs);
}
