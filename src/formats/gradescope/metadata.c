/* submission_metadata.json. */
#include "base/config.h"
#include "base/list.h"
#include "base/text.h"
#include "formats/gradescope/gradescope.h"

static json_t *pack_time(GDateTime *time, GTimeZone *zone)
{
    g_autoptr(GDateTime) local = g_date_time_to_timezone(time, zone);
    g_autofree char *text = g_date_time_format(local, "%Y-%m-%dT%H:%M:%S.%f%:z");
    return json_string(text);
}

/* The same at every grading, as scripts seed random tests with it. */
static json_int_t id_of(const char *name)
{
    return (json_int_t)(g_str_hash(name) % G_MAXINT32) + 1;
}

/* Scripts parse these without a check, so an unknown due date is one that makes nothing late. */
static json_t *pack_dates(GDateTime *due, GDateTime *created, GTimeZone *zone)
{
    g_autoptr(GDateTime) release = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) later = g_date_time_add_days(created, 1);
    return json_pack("{so so sn}", "release_date", pack_time(release, zone), "due_date",
                     pack_time(due ? due : later, zone), "late_due_date");
}

static json_t *pack_user(const GrPerson *person, const json_t *dates)
{
    const char *name = gr_person_label(person);
    return json_pack("{sI ss ss ss? so}", "id", id_of(person->email ? person->email : name), "name",
                     name, "email", person->email ? person->email : "", "sid", person->student_id,
                     "assignment", json_deep_copy(dates));
}

static json_t *pack_assignment(const GrAssignment *assignment, guint members, json_t *take_dates)
{
    double points = 0;
    GR_EACH (const GrUnit, unit, assignment->units)
        points += unit->points;
    g_autofree char *number = gr_text_number(points, 6);
    json_t *object =
        json_pack("{sI si ss ss+ sb so s[]}", "id", id_of(assignment->name), "course_id", 1,
                  "title", assignment->name, "total_points", number,
                  strchr(number, '.') ? "" : ".0", "group_submission", members > 1, "group_size",
                  members > 1 ? json_integer(members) : json_null(), "outline");
    json_object_update_new(object, take_dates);
    return object;
}

static json_t *pack_metadata(const GrAssignment *assignment, const GrSubmission *submission)
{
    GDateTime *due = submission->due ? submission->due : assignment->due;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    /* Work of unknown age is not late. */
    GDateTime *latest = due && g_date_time_compare(due, now) < 0 ? due : now;
    GDateTime *created = submission->received_at ? submission->received_at : latest;

    json_t *dates = pack_dates(due, created, assignment->zone);
    json_t *users = json_array();
    GR_EACH (const GrPerson, member, submission->members)
        json_array_append_new(users, pack_user(member, dates));
    if (submission->members->len == 0)
        json_array_append_new(users, pack_user(&(GrPerson){.name = submission->name}, dates));
    return json_pack("{sI so ss so so s[]}", "id", id_of(submission->name), "created_at",
                     pack_time(created, assignment->zone), "submission_method",
                     submission->commit ? "GitHub" : "upload", "assignment",
                     pack_assignment(assignment, submission->members->len, dates), "users", users,
                     "previous_submissions");
}

GrTree *gr_gradescope_make_files(const GrAssignment *assignment, const GrSubmission *submission,
                                 GError **error)
{
    g_autoptr(json_t) metadata = pack_metadata(assignment, submission);
    g_autofree char *text = json_dumps(metadata, JSON_INDENT(2));
    g_autoptr(GBytes) bytes = gr_bytes_from_text(text);
    g_autoptr(GrSpool) spool = gr_spool_new(error);
    g_autoptr(GrTree) tree = gr_tree_new();
    if (!spool || !gr_tree_add_bytes(tree, GR_GRADESCOPE_METADATA, spool, bytes, error))
        return NULL;
    gr_tree_add(tree, "results", &(GrEntry){.kind = GR_ENTRY_FOLDER});
    return g_steal_pointer(&tree);
}
