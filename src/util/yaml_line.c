#include "util/yaml_line.h"

#include "util/json_pointer.h"

#include <yaml.h>

/* The value under a key or at an index, or NULL. `line` gets the line that it starts on. */
static yaml_node_t *member_of(yaml_document_t *document, const yaml_node_t *node, const char *key,
                              size_t *line)
{
    guint64 index;
    if (node->type == YAML_SEQUENCE_NODE &&
        g_ascii_string_to_unsigned(key, 10, 0, G_MAXINT, &index, NULL) &&
        (ptrdiff_t)index < node->data.sequence.items.top - node->data.sequence.items.start) {
        yaml_node_t *element =
            yaml_document_get_node(document, node->data.sequence.items.start[index]);
        *line = element->start_mark.line + 1;
        return element;
    }
    if (node->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *name = yaml_document_get_node(document, pair->key);
        if (name->type == YAML_SCALAR_NODE && g_str_equal(name->data.scalar.value, key)) {
            *line = name->start_mark.line + 1;
            return yaml_document_get_node(document, pair->value);
        }
    }
    return NULL;
}

size_t hpt_yaml_line(const char *text, const char *pointer, size_t *depth)
{
    yaml_parser_t parser;
    yaml_document_t document;
    size_t line = 0;
    *depth = 0;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    if (yaml_parser_load(&parser, &document)) {
        g_auto(GStrv) keys = hpt_pointer_keys(pointer);
        const yaml_node_t *node = yaml_document_get_root_node(&document);
        while (node && keys[*depth] && (node = member_of(&document, node, keys[*depth], &line)))
            ++*depth;
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return line;
}
