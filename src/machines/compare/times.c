#include "machines/compare/times.h"

#include "models/store/compare.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#include <curl/curl.h>
#include <math.h>

/* The years 2001 and 2286. */
#define EARLIEST 1e9
#define LATEST 1e10
#define LONGEST_TIME 40

static hpt_moment moment_of_number(double number, const char *key, double now)
{
    for (int form = HPT_TIME_SECONDS; number >= EARLIEST && form <= HPT_TIME_NANOSECONDS; form++) {
        if (number < LATEST && (fabs(number - now) < HPT_DAY ||
                                hpt_name_has(key, HPT_WORDS_TIME_IN_NAME " " HPT_WORDS_TIMESTAMP)))
            return (hpt_moment){(hpt_time_form)form, number};
        number /= 1000;
    }
    return (hpt_moment){0};
}

hpt_moment hpt_moment_of(const json_t *value, const char *key, double now)
{
    const char *text = json_string_value(value);
    if (!text)
        return moment_of_number(json_number_value(value), key, now);
    size_t length = strlen(text), date = strlen("2000-01-01");
    if (length < date || length > LONGEST_TIME)
        return (hpt_moment){0};
    if (!text[strspn(text, HPT_DIGITS ".")])
        return moment_of_number(g_ascii_strtod(text, NULL), key, now);
    if (text[3] == ',') {
        time_t seconds = curl_getdate(text, NULL);
        return (hpt_moment){seconds < 0 ? HPT_NO_TIME : HPT_TIME_HTTP, (double)seconds};
    }
    g_autoptr(GDateTime) time = text[4] == '-' ? hpt_time_of(value) : NULL;
    if (!time)
        return (hpt_moment){0};
    return (hpt_moment){length == date                 ? HPT_TIME_DATE
                        : text[date] == ' '            ? HPT_TIME_SPACED
                        : strpbrk(text + date, "Zz+-") ? HPT_TIME_ZONED
                                                       : HPT_TIME_NAIVE,
                        (double)g_date_time_to_unix(time)};
}

bool hpt_key_is_stamp(const char *key)
{
    return hpt_name_has(key, HPT_WORDS_TIMESTAMP) || hpt_name_among(key, HPT_WORDS_CREATION_TIME);
}

/* The latest, since an instance may embed an older one. 0 if there is none. */
static double latest_stamp(const json_t *value, const json_t *sent, double now)
{
    double latest = 0;
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        hpt_moment moment = hpt_moment_of(member, key, now);
        if (moment.form > HPT_TIME_DATE && !json_object_get(sent, key) && hpt_key_is_stamp(key))
            latest = fmax(latest, moment.seconds);
        latest = fmax(latest, latest_stamp(member, json_object_get(sent, key), now));
    }
    return latest;
}

double hpt_clock_of(const hpt_transcript *transcript)
{
    for (guint at = 0; at < transcript->steps->len; at++) {
        HPT_EACH_RECORDED (HPT_STEP_AT(transcript, at), each) {
            double stamp = each->writes ? latest_stamp(json_object_get(each->response, "body"),
                                                       json_object_get(each->request, "body"),
                                                       transcript->began)
                                        : 0;
            if (stamp > 0)
                return stamp;
        }
    }
    return transcript->began;
}
