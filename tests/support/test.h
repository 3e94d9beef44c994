/* Check test cases that register themselves, and assertions on JSON. */
#ifndef HPT_TESTS_TEST_H
#define HPT_TESTS_TEST_H

#include <check.h>
#include <glib.h>
#include <jansson.h>

void test_register(const char *file, const TTest *test, int repeats);

/* Defines a test that runs `repeats` times, with `_i` counting from 0: a table's row or a seed. */
#define TEST_EACH(name, repeats)                                     \
    static const TTest *name##_definition(void);                     \
    __attribute__((constructor)) static void name##_register(void)   \
    {                                                                \
        test_register(__FILE__, name##_definition(), repeats);       \
    }                                                                \
    static void name(int _i);                                        \
    static const TTest *name##_definition(void)                      \
    {                                                                \
        static const TTest test = {#name, name, __FILE__, __LINE__}; \
        return &test;                                                \
    }                                                                \
    static void name(G_GNUC_UNUSED int _i)

#define TEST(name) TEST_EACH(name, 1)

/* Parses JSON in which ' stands for ". Returns a new reference. */
json_t *test_json(const char *text);

/* Fails unless `actual` (borrowed) equals the JSON `expected`, in which ' stands for ". */
#define assert_json(actual, expected) test_assert_json(__FILE__, __LINE__, actual, expected)
void test_assert_json(const char *file, int line, const json_t *actual, const char *expected);

/* Fails unless `text` contains `part`. */
#define assert_contains(text, part) test_assert_contains(__FILE__, __LINE__, text, part)
void test_assert_contains(const char *file, int line, const char *text, const char *part);

#endif
