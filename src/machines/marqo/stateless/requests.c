#include "machines/marqo/stateless/requests.h"

#include "clients/marqo/services.h"
#include "machines/marqo/stateless/places.h"
#include "util/yaml.h"

#define SIZE                                                                          \
    "{inferenceType: marqo.CPU.small, storageClass: marqo.basic, numberOfShards: 1, " \
    "numberOfReplicas: 0, numberOfInferences: 1}"
#define LEGACY_SIZE                                                                       \
    "{inference_type: marqo.CPU.small, storage_class: marqo.basic, number_of_shards: 1, " \
    "number_of_replicas: 0, number_of_inferences: 1}"
#define A_QUERY "{q: product}"
#define DOCUMENTS "/body/documents/*"

typedef struct demands {
    const char *id;
    const char *size;           /* YAML: the smallest, in its spelling */
    const char *place, *fields; /* YAML: what each object at the place gets if it lacks it */
    const char *images, *documents;
} demands;

static const demands table[] = {
    {"create_index", SIZE, "/body/annParameters",
     "{spaceType: prenormalized-angular, parameters: {efConstruction: 512, m: 16}}"},
    {"create_legacy_index", LEGACY_SIZE},
    {"modify_index", SIZE},
    {"search", NULL, "/body", A_QUERY},
    {"composite_search", NULL, "/body/queries/*", A_QUERY},
    {"console_search", NULL, "/body", A_QUERY},
    {"reverse_image_search", .images = "/body/q"},
    {"add_documents", .images = DOCUMENTS "/variantImageUrl", .documents = DOCUMENTS},
    {"patch_documents", .images = DOCUMENTS "/variantImageUrl"},
};

static demands demands_of(const char *id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (g_str_equal(table[i].id, id))
            return table[i];
    return (demands){0};
}

static json_t *parsed(const char *yaml)
{
    return yaml ? hpt_yaml_parse(yaml, strlen(yaml), NULL, NULL) : NULL;
}

const char *hpt_image_place(const char *id)
{
    return demands_of(id).images;
}

static void fill(json_t *object, json_t *fields)
{
    const char *key;
    json_t *value;
    json_object_foreach (fields, key, value) {
        if (json_object_get(object, key))
            fill(json_object_get(object, key), value);
        else
            json_object_set_new(object, key, json_deep_copy(value));
    }
}

/* A trace may have been saved with --allow-expensive, or by a release that asked for more. */
static void state_size(const hpt_client *client, demands wanted, json_t *arguments)
{
    json_auto_t *smallest = parsed(wanted.size);
    json_t *body = hpt_object_under(arguments, "body");
    fill(body, smallest);
    if (client->settings.allow_expensive || hpt_states_smallest(wanted.id, arguments))
        return;
    json_object_update(body, smallest);
    hpt_session_warn(client->session,
                     "%s was sent with the smallest size; pass --allow-expensive for its own",
                     wanted.id);
}

static bool is_made_up(const json_t *url)
{
    return g_regex_match_simple("^\\w+://[^/?#]*\\.invalid([:/?#]|$)", hpt_json_text(url, ""), 0,
                                0);
}

void hpt_complete_request(const hpt_client *client, const char *id, json_t *arguments)
{
    demands wanted = demands_of(id);
    json_auto_t *fields = parsed(wanted.fields),
                *objects = hpt_values_at(arguments, wanted.place, NULL),
                *images = hpt_values_at(arguments, wanted.images, NULL),
                *documents = hpt_values_at(arguments, wanted.documents, NULL);
    json_t *each;
    size_t i;
    json_array_foreach (objects, i, each)
        fill(each, fields);
    json_array_foreach (images, i, each)
        if (is_made_up(each))
            json_string_set(each, hpt_image_url(client));
    /* An index may collapse on it, and then refuses a document without one. */
    json_array_foreach (documents, i, each)
        if (!json_object_get(each, "parentProductId"))
            json_object_set_new(each, "parentProductId", json_copy(json_object_get(each, "_id")));
    if (wanted.size)
        state_size(client, wanted, arguments);
}

/* Any other made-up address is what the test is about. */
json_t *hpt_with_images(const hpt_client *client, const char *id, const json_t *arguments)
{
    json_t *copy = json_deep_copy(arguments), *each;
    json_auto_t *images = hpt_values_at(copy, hpt_image_place(id), NULL);
    size_t i;
    json_array_foreach (images, i, each)
        if (g_str_equal(hpt_json_text(each, ""), HPT_NO_IMAGE))
            json_string_set(each, hpt_image_url(client));
    return copy;
}

bool hpt_bears_on_size(const char *id, const char *pointer)
{
    json_auto_t *smallest = parsed(demands_of(id).size);
    return smallest && (g_str_equal(pointer, "/body") ||
                        (g_str_has_prefix(pointer, "/body/") &&
                         json_object_get(smallest, pointer + strlen("/body/"))));
}

bool hpt_states_smallest(const char *id, const json_t *arguments)
{
    json_auto_t *smallest = parsed(demands_of(id).size);
    const char *key;
    json_t *value;
    json_object_foreach (smallest, key, value)
        if (!hpt_json_equal(value, json_object_get(json_object_get(arguments, "body"), key)))
            return false;
    return true;
}

json_t *hpt_base64_of(const json_t *value)
{
    g_autofree char *text = hpt_json_dump(value);
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    return json_string(encoded);
}
