#include "search/table/frontier.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLE_SIZE = 128 };

GArray *opens_new(const BoxShape *shape, size_t reserved)
{
    return g_array_sized_new(FALSE, FALSE, (guint)(sizeof(Open) + box_bytes(shape)),
                             (guint)reserved);
}

void opens_free(GArray *opens)
{
    for (size_t i = 0; i < opens->len; i++)
        arf_clear(&open_at(opens, i)->hi);
    g_array_unref(opens);
}

size_t opens_top(GArray *opens)
{
    size_t top = 0;
    for (size_t i = 1; i < opens->len; i++) {
        if (arf_cmp(&open_at(opens, i)->hi, &open_at(opens, top)->hi) > 0)
            top = i;
    }
    return top;
}

static int compare_bounds(const void *a, const void *b)
{
    return arf_cmp(*(const arf_struct *const *)a, *(const arf_struct *const *)b);
}

/* From evenly spaced ones. */
static void estimate_quantile(arf_t cutoff, GArray *opens, size_t count, bool highest)
{
    const arf_struct *sample[SAMPLE_SIZE];
    size_t size = MIN(opens->len, SAMPLE_SIZE), rank = (count - 1) * size / opens->len;
    for (size_t i = 0; i < size; i++)
        sample[i] = &open_at(opens, i * opens->len / size)->hi;
    qsort(sample, size, sizeof(*sample), compare_bounds);
    arf_set(cutoff, sample[highest ? size - 1 - rank : rank]);
}

/* Of equal bounds the latest go first, so a singular point is soon reached. */
size_t opens_gather(GArray *opens, size_t count, bool highest)
{
    if (count >= opens->len)
        return opens->len;
    LOCAL_ARF(cutoff);
    estimate_quantile(cutoff, opens, count, highest);
    size_t bytes = g_array_get_element_size(opens), start = opens->len, ties = 0;
    g_autofree void *spare = g_malloc(bytes);
    for (size_t i = opens->len; i-- > 0;) {
        int order = arf_cmp(&open_at(opens, i)->hi, cutoff) * (highest ? 1 : -1);
        if (order < 0 || (order == 0 && ++ties > (count + 1) / 2) || --start == i)
            continue;
        memcpy(spare, open_at(opens, i), bytes);
        memcpy(open_at(opens, i), open_at(opens, start), bytes);
        memcpy(open_at(opens, start), spare, bytes);
    }
    return opens->len - start;
}

GByteArray *tree_bytes(const GArray *nodes, size_t count, const arf_t hi)
{
    double enough = arf_get_d(hi, ARF_RND_FLOOR);
    GByteArray *bytes = g_byte_array_new();
    g_autoptr(GArray) stack = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_array_set_size(stack, 1);
    while (stack->len > 0) {
        Node node = g_array_index(nodes, Node, g_array_index(stack, uint32_t, stack->len - 1));
        g_array_set_size(stack, stack->len - 1);
        if (node.first_part >= count || (double)node.hi < enough)
            node = (Node){0};
        g_byte_array_append(bytes, &node.split, 1);
        for (uint32_t part = node.first_part + node.part_count; part-- > node.first_part;)
            g_array_append_val(stack, part);
    }
    return bytes;
}
