#include "runners/slice.h"

#include <string.h>

GrSlice gr_slice_of(GBytes *bytes)
{
    size_t size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return (GrSlice){data ? data : "", size};
}

GrSlice gr_slice_after(GrSlice slice, size_t count)
{
    count = MIN(count, slice.size);
    return (GrSlice){slice.data + count, slice.size - count};
}

bool gr_slice_equal(GrSlice a, GrSlice b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

bool gr_slice_has(GrSlice slice, const char *text)
{
    return memmem(slice.data, slice.size, text, strlen(text)) != NULL;
}

size_t gr_slice_common(GrSlice a, GrSlice b)
{
    size_t count = 0;
    while (count < a.size && count < b.size && a.data[count] == b.data[count])
        count++;
    return count;
}

size_t gr_slice_count_newlines(GrSlice slice)
{
    size_t count = 0;
    for (size_t i = 0; i < slice.size; i++)
        count += slice.data[i] == '\n';
    return count;
}

size_t gr_slice_line_start(GrSlice slice, size_t offset)
{
    const char *newline = memrchr(slice.data, '\n', offset);
    return newline ? (size_t)(newline - slice.data) + 1 : 0;
}

bool gr_slice_is_binary(GrSlice slice)
{
    return !g_utf8_validate_len(slice.data, slice.size, NULL);
}

bool gr_slice_take_line(GrSlice *rest, GrSlice *line)
{
    const char *newline = memchr(rest->data, '\n', rest->size);
    *line = (GrSlice){rest->data, newline ? (size_t)(newline - rest->data) : rest->size};
    bool found = rest->size > 0;
    *rest = gr_slice_after(*rest, line->size + 1);
    return found;
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool gr_slice_take_word(GrSlice *rest, GrSlice *word)
{
    size_t start = 0;
    while (start < rest->size && is_space(rest->data[start]))
        start++;
    size_t end = start;
    while (end < rest->size && !is_space(rest->data[end]))
        end++;
    *word = (GrSlice){rest->data + start, end - start};
    *rest = gr_slice_after(*rest, end);
    return word->size > 0;
}
