#include "runners/records.h"

#include "runners/slice.h"

json_t *gr_records_read(GBytes *text)
{
    json_t *records = json_array();
    GrSlice rest = gr_slice_of(text), line;
    while (gr_slice_take_line(&rest, &line)) {
        json_t *record = json_loadb(line.data, line.size, 0, NULL);
        if (json_is_object(record))
            json_array_append(records, record);
        json_decref(record);
    }
    return records;
}

const char *gr_record_text(const json_t *record, const char *key)
{
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

bool gr_record_is(const json_t *record, const char *key)
{
    return json_is_true(json_object_get(record, key));
}

GrStatus gr_record_status(const json_t *record)
{
    for (GrStatus status = 0; gr_status_names[status]; status++) {
        if (g_str_equal(gr_status_names[status], gr_record_text(record, "status")))
            return status;
    }
    return GR_STATUS_FAIL;
}
