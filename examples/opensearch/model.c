#include "model.h"

json_t *model_part(const json_t *model, const char *index, const char *part)
{
    return json_object_get(json_object_get(model, index), part);
}

static bool exists(const json_t *model, const char *index)
{
    return json_object_get(model, index);
}

bool model_is_blocked(const json_t *model, const char *index)
{
    return *hpt_json_text(model_part(model, index, "settings"), "/index.blocks.write") == 't';
}

/* An alias's is_write_index on one index: true, false or NULL. */
static const json_t *write_flag(const json_t *model, const char *index, const char *alias)
{
    return hpt_json_at(json_object_get(model_part(model, index, "aliases"), alias),
                       "/is_write_index");
}

/* An alias has at most one write index. */
static bool has_two_write_indexes(json_t *model)
{
    json_auto_t *taken = json_object();
    const char *index, *alias;
    json_t *each, *options;
    json_object_foreach (model, index, each) {
        json_object_foreach (json_object_get(each, "aliases"), alias, options) {
            if (!json_is_true(write_flag(model, index, alias)))
                continue;
            if (json_object_get(taken, alias))
                return true;
            json_object_set(taken, alias, options);
        }
    }
    return false;
}

/* Makes `changed` the model, unless it breaks that rule. */
static int commit(json_t *model, json_t *changed)
{
    if (has_two_write_indexes(changed))
        return 400;
    json_object_update(model, changed);
    return 200;
}

static int add_index(json_t *model, const char *index, const json_t *like, const json_t *aliases)
{
    if (exists(model, index))
        return 400;
    json_auto_t *changed = json_deep_copy(model);
    json_t *added = json_deep_copy(like);
    json_object_set_new(added, "aliases", aliases ? json_deep_copy(aliases) : json_object());
    json_object_set_new(changed, index, added);
    return commit(model, changed);
}

int model_create_index(json_t *model, const char *index, const json_t *aliases)
{
    json_auto_t *empty = json_pack("{s:{}, s:{}}", "settings", "documents");
    return add_index(model, index, empty, aliases);
}

/* The source must be blocked. A clone has its settings and documents, and none of its aliases. */
int model_clone(json_t *model, const char *source, const char *index, const json_t *aliases)
{
    if (!exists(model, source))
        return 404;
    if (!model_is_blocked(model, source))
        return 400;
    return add_index(model, index, json_object_get(model, source), aliases);
}

int model_delete_index(json_t *model, const char *index)
{
    return json_object_del(model, index) == 0 ? 200 : 404;
}

/* Null puts a setting back to its default. */
int model_update_settings(json_t *model, const char *index, const json_t *changes)
{
    json_t *settings = model_part(model, index, "settings"), *value;
    const char *name;
    json_object_foreach ((json_t *)changes, name, value) {
        if (json_is_null(value))
            json_object_del(settings, name);
        else
            json_object_set(settings, name, value);
    }
    return settings ? 200 : 404;
}

int model_put_alias(json_t *model, const char *index, const char *alias, const json_t *options)
{
    if (!exists(model, index))
        return 404;
    json_auto_t *changed = json_deep_copy(model);
    json_object_set_new(model_part(changed, index, "aliases"), alias, json_deep_copy(options));
    return commit(model, changed);
}

int model_remove_alias(json_t *model, const char *index, const char *alias)
{
    return json_object_del(model_part(model, index, "aliases"), alias) == 0 ? 200 : 404;
}

/* Both happen or neither does. It is no fault if the alias was not on `from`. */
int model_move_alias(json_t *model, const char *from, const char *to, const char *alias,
                     const json_t *options)
{
    if (!exists(model, from))
        return 404;
    json_auto_t *changed = json_deep_copy(model);
    model_remove_alias(changed, from, alias);
    int status = model_put_alias(changed, to, alias, options);
    return status == 200 ? commit(model, changed) : status;
}

/* Writing to an index that does not exist creates it. */
int model_put_document(json_t *model, const char *index, const char *id, const json_t *source)
{
    if (model_is_blocked(model, index))
        return 403;
    model_create_index(model, index, NULL);
    json_t *documents = model_part(model, index, "documents");
    int status = json_object_get(documents, id) ? 200 : 201;
    json_object_set_new(documents, id, json_deep_copy(source));
    return status;
}

/* It goes to the alias's write index, or else to its only index unless that one says false. */
int model_put_through_alias(json_t *model, const char *alias, const char *id, const json_t *source)
{
    const char *index, *last = NULL;
    json_t *each;
    int count = 0;
    json_object_foreach (model, index, each) {
        if (json_is_true(write_flag(model, index, alias)))
            return model_put_document(model, index, id, source);
        if (json_object_get(json_object_get(each, "aliases"), alias)) {
            last = index;
            count++;
        }
    }
    if (count == 1 && !write_flag(model, last, alias))
        return model_put_document(model, last, id, source);
    return count ? 400 : 404;
}

int model_delete_document(json_t *model, const char *index, const char *id)
{
    if (model_is_blocked(model, index))
        return 403;
    return json_object_del(model_part(model, index, "documents"), id) == 0 ? 200 : 404;
}
