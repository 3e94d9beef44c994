#include "openapi/jsonschema/format.h"

#include "openapi/jsonschema/pattern.h"

#include <arpa/inet.h>
#include <math.h>
#include <stdlib.h>

static bool is_date(const char *text)
{
    return g_date_valid_dmy((GDateDay)strtol(text + 8, NULL, 10),
                            (GDateMonth)strtol(text + 5, NULL, 10),
                            (GDateYear)strtol(text, NULL, 10));
}

static bool is_ipv4(const char *text)
{
    return inet_pton(AF_INET, text, &(struct in_addr){0}) == 1;
}

static bool is_ipv6(const char *text)
{
    return inet_pton(AF_INET6, text, &(struct in6_addr){0}) == 1;
}

static bool is_ip(const char *text)
{
    return is_ipv4(text) || is_ipv6(text);
}

static bool is_netblock(const char *text)
{
    g_auto(GStrv) halves = g_strsplit(text, "/", 2);
    return is_ip(halves[0]) &&
           g_ascii_string_to_unsigned(halves[1], 10, 0, is_ipv4(halves[0]) ? 32 : 128, NULL, NULL);
}

static bool is_uri(const char *text)
{
    return g_uri_is_valid(text, G_URI_FLAGS_ENCODED, NULL);
}

static bool is_regex(const char *text)
{
    g_autoptr(hpt_pattern) pattern = hpt_pattern_new(text, NULL);
    return pattern;
}

static bool is_json(const char *text)
{
    json_auto_t *value = hpt_json_parse(text, strlen(text), NULL);
    return value;
}

static bool is_int32(const char *text)
{
    return g_ascii_string_to_signed(text, 10, G_MININT32, G_MAXINT32, NULL, NULL);
}

static bool is_int64(const char *text)
{
    return g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, NULL, NULL);
}

static bool is_uint32(const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, NULL, NULL);
}

static bool is_uint64(const char *text)
{
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, NULL, NULL);
}

#define WORD "[a-z][a-z0-9]{0,11}"
#define HOST WORD "(\\." WORD ")?\\.invalid"
#define URL_PATH "(/" WORD "){0,3}(\\?" WORD "=" WORD ")?"
#define A_DAY                                                                                      \
    "(20[0-3][0-9]-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|202[048]-02-29|20[0-3][0-9]-12-31|1970-" \
    "01-01)"
#define A_TIME "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{3})?(Z|[+-](0[0-9]|1[0-2]):[03]0)"
#define DATE "[0-9]{4}-[0-9]{2}-[0-9]{2}"
#define TIME "([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\\.[0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})"
#define LABEL "[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
#define HEX "[0-9a-fA-F]"
#define BASE64 "[A-Za-z0-9+/]"
/* Addresses come from the blocks kept for documentation, which lead nowhere. */
#define AN_IPV4 "(192\\.0\\.2|198\\.51\\.100|203\\.0\\.113)"
#define A_COUNT "0|[1-9][0-9]?|[1-9][0-9]{0,8}"
#define AN_OCTET "([1-9][0-9]?|1[0-9]{2}|25[0-4])"

static const hpt_format built_in[] = {
    {"date", A_DAY, "2024-(13-01|02-30)|2024/01/01|yesterday", "^" DATE "$", is_date},
    {"time", A_TIME, "25:00:00Z|12:61:00Z|noon", "^" TIME "$"},
    {"date-time", A_DAY "T" A_TIME, "2024-(13-01T00|02-30T00|01-01T25):00:00Z|yesterday",
     "^" DATE "[Tt]" TIME "$", is_date},
    {"duration", "P[1-9]D|PT[1-9][0-9]?[HMS]", "P|PT|soon",
     "^P(?=.)([0-9]+[YMWD])*(T([0-9.]+[HMS])+)?$"},
    {"email", WORD "([.+]" WORD ")?@" HOST, "a(|@|@@a\\.invalid| b@a\\.invalid)",
     "^[^@\\s]+@[^@\\s]+$"},
    {"hostname", HOST, "(-a|a b|a\\.)\\.invalid", "^(?=.{1,253}$)" LABEL "(\\." LABEL ")*\\.?$"},
    {"uri", "https?://" HOST URL_PATH, "not a url|://a\\.invalid|http://\\[a\\.invalid", "^\\S+$",
     is_uri},
    {"uri-reference", "/" WORD URL_PATH "|https://" HOST, "a b|\\\\a", "^[^\\s\\\\]*$"},
    {"uuid", "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}",
     "not-a-uuid|0{8}(-0{4}){3}-0{11}g?", "^" HEX "{8}(-" HEX "{4}){3}-" HEX "{12}$"},
    {"ipv4", AN_IPV4 "\\." AN_OCTET, "192\\.0\\.2\\.(256|x|1\\.1)", NULL, is_ipv4},
    {"ipv6", "2001:db8::[1-9a-f][0-9a-f]{0,3}", "2001:db8::(g|1::1|12345)", NULL, is_ipv6},
    {"ip", AN_IPV4 "\\." AN_OCTET "|2001:db8::[1-9a-f]", "192\\.0\\.2\\.256|2001:db8::g", NULL,
     is_ip},
    {"netblock", AN_IPV4 "\\.0/(2[4-9]|3[0-2])", "192\\.0\\.2\\.(0/33|0/x|256/24)", "./.",
     is_netblock},
    {"mac", "02(:[0-9a-f]{2}){5}", "02(:00){4}(|:0g|:00:0)", "^" HEX "{2}([:-]" HEX "{2}){5}$"},
    {"byte", "(" BASE64 "{4}){0,8}(" BASE64 "[AQgw]==)?", "[a-z]{4}[!*]{4}",
     "^(?:" BASE64 "{4})*+(" BASE64 "{2}==|" BASE64 "{3}=)?$"},
    {"json-pointer", "(/" WORD "){0,3}", "a|/~2", "^(/([^~]|~[01])*+)?$"},
    {"regex", "\\^?" WORD "(\\.\\*)?", "\\(|\\[a", NULL, is_regex},
    {"json", "\\{\\}|\\{\"" WORD "\": [1-9]\\}", "\\{|\\[1,", NULL, is_json},
    {"password", "Aa1![A-Za-z0-9]{8,60}"},
    /* Numbers in strings, as protobuf's JSON writes those that a double would round. */
    {"int32", A_COUNT "|-[1-9][0-9]{0,8}|2147483647", "x|1x|2147483648", NULL, is_int32},
    {"uint32", A_COUNT "|4294967295", "x|-1|4294967296", NULL, is_uint32},
    {"int64", A_COUNT "|-?[1-9][0-9]{0,17}|9223372036854775807", "x|1x|9223372036854775808", NULL,
     is_int64},
    {"uint64", A_COUNT "|[1-9][0-9]{0,18}|18446744073709551615", "x|-1|18446744073709551616", NULL,
     is_uint64},
    {"double", "0|-?[1-9][0-9]{0,2}(\\.(5|25|75))?", "x|1x",
     "^[-+]?(([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?|Infinity|NaN)$"},
};

static const char *const synonyms[][2] = {
    {"url", "uri"},          {"iri", "uri"},         {"iri-reference", "uri-reference"},
    {"idn-email", "email"},  {"uuid4", "uuid"},      {"guid", "uuid"},
    {"base64", "byte"},      {"cidr", "netblock"},   {"ipv4network", "netblock"},
    {"ipvanyaddress", "ip"}, {"mac-address", "mac"}, {"sint32", "int32"},
    {"sfixed32", "int32"},   {"fixed32", "uint32"},  {"sint64", "int64"},
    {"sfixed64", "int64"},   {"fixed64", "uint64"},  {"float", "double"},
};

/* A format, with its patterns compiled. */
typedef struct entry {
    hpt_format format; /* first, so that a pointer to it is one to the entry */
    hpt_pattern *generator, *breaker, *syntax;
} entry;

static bool add_entry(GPtrArray *table, const hpt_format *format, GError **error)
{
    const char *sources[] = {format->generator ? format->generator : "", format->breaker,
                             format->syntax};
    hpt_pattern *patterns[G_N_ELEMENTS(sources)] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        if (!sources[i] || (patterns[i] = hpt_pattern_new(sources[i], error)))
            continue;
        while (i-- > 0)
            g_clear_pointer(&patterns[i], hpt_pattern_free);
        g_prefix_error(error, "format %s: ", format->name);
        return false;
    }
    entry made = {*format, patterns[0], patterns[1], patterns[2]};
    g_ptr_array_insert(table, 0, g_memdup2(&made, sizeof made));
    return true;
}

/* Newest first. */
static GPtrArray *entries(void)
{
    static GPtrArray *table;
    if (g_once_init_enter(&table)) {
        GPtrArray *made = g_ptr_array_new();
        for (size_t i = G_N_ELEMENTS(built_in); i-- > 0;)
            add_entry(made, &built_in[i], NULL);
        g_once_init_leave(&table, made);
    }
    return table;
}

char *hpt_format_register(const hpt_format *format)
{
    g_autoptr(GError) error = NULL;
    if (!format->name || !format->generator)
        return g_strdup("a format needs a name and a generator");
    if (format->breaker && !format->syntax && !format->validator)
        return g_strdup_printf("format %s: a breaker needs a syntax or a validator", format->name);
    return add_entry(entries(), format, &error) ? NULL : g_strdup(error->message);
}

const hpt_format *hpt_format_at(size_t index)
{
    return index < entries()->len ? entries()->pdata[index] : NULL;
}

const hpt_format *hpt_format_find(const char *name)
{
    if (!name)
        return NULL;
    const hpt_format *format;
    for (size_t i = 0; (format = hpt_format_at(i)); i++)
        if (strcmp(format->name, name) == 0)
            return format;
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
        if (strcmp(synonyms[i][0], name) == 0)
            return hpt_format_find(synonyms[i][1]);
    return NULL;
}

bool hpt_format_accepts(const hpt_format *format, const json_t *string)
{
    if (!format)
        return true;
    const char *text = json_string_value(string);
    size_t length = json_string_length(string);
    return hpt_pattern_match(((const entry *)format)->syntax, text, length) != HPT_PATTERN_FAILS &&
           (!format->validator || (strlen(text) == length && format->validator(text)));
}

const hpt_pattern *hpt_format_pattern(const hpt_format *format, bool valid)
{
    return valid ? ((const entry *)format)->generator : ((const entry *)format)->breaker;
}

bool hpt_format_bounds(const char *name, hpt_bound *minimum, hpt_bound *maximum)
{
    bool is_signed = name && *name != 'u';
    if (!name || !g_str_has_prefix(name + !is_signed, "int"))
        return false;
    const char *digits = name + !is_signed + strlen("int");
    guint64 bits = 64;
    if (*digits && !g_ascii_string_to_unsigned(digits, 10, 8, 64, &bits, NULL))
        return false;
    long double size = ldexpl(1, (int)bits - is_signed);
    *minimum = (hpt_bound){is_signed ? -size : 0};
    *maximum = (hpt_bound){size - 1};
    return true;
}
