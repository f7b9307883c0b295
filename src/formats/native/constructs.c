/* The words for Python's constructs, and the nodes of its syntax tree that they stand for. */
#include "base/text.h"
#include "formats/native/reader.h"

#define COMPREHENSIONS "ListComp SetComp DictComp GeneratorExp"

static const struct {
    const char *word, *subject, *nodes;
} constructs[] = {
    {"loops", "loops and comprehensions are", "For AsyncFor While " COMPREHENSIONS},
    {"for", "for loops are", "For AsyncFor"},
    {"while", "while loops are", "While"},
    {"comprehensions", "comprehensions are", COMPREHENSIONS},
    {"break", "break is", "Break"},
    {"continue", "continue is", "Continue"},
    {"conditionals", "conditionals are", "If IfExp Match"},
    {"imports", "imports are", "Import ImportFrom"},
    {"calls", "calls are", "Call"},
    {"functions", "function definitions are", "FunctionDef AsyncFunctionDef"},
    {"lambdas", "lambdas are", "Lambda"},
    {"classes", "classes are", "ClassDef"},
    {"return", "return is", "Return"},
    {"yield", "yield is", "Yield YieldFrom"},
    {"global", "global and nonlocal are", "Global Nonlocal"},
    {"assignments", "assignments are", "Assign AugAssign AnnAssign NamedExpr"},
    {"try", "try is", "Try TryStar"},
    {"with", "with is", "With AsyncWith"},
    {"slices", "slices are", "Slice"},
    {"lists", "lists are", "List ListComp"},
    {"dicts", "dictionaries are", "Dict DictComp"},
    {"sets", "sets are", "Set SetComp"},
    {"numbers", "numbers are", "Num"},
    {"strings", "strings are", "Str JoinedStr"},
    {"recursion", "recursion is", ""},
};

/* Those that the table above does not name. */
static const char other_nodes[] =
    "Module Expr Delete TypeAlias Raise Assert Pass BoolOp BinOp UnaryOp Await Compare "
    "FormattedValue Constant Attribute Subscript Starred Name Tuple Load Store Del And Or Add Sub "
    "Mult MatMult Div Mod Pow LShift RShift BitOr BitXor BitAnd FloorDiv Invert Not UAdd USub Eq "
    "NotEq Lt LtE Gt GtE Is IsNot In NotIn ExceptHandler MatchValue MatchSingleton MatchSequence "
    "MatchMapping MatchClass MatchStar MatchAs MatchOr TypeVar ParamSpec TypeVarTuple Bytes "
    "NameConstant Ellipsis";
/* Parts of other nodes, which nobody would think of allowing. */
static const char scaffolding[] =
    "Module Expr Load Store Del arguments arg keyword alias comprehension withitem match_case";

static void add_nodes(json_t *names, const char *nodes, const char *message)
{
    g_auto(GStrv) list = g_strsplit(nodes, " ", -1);
    for (char **name = list; *name; name++)
        json_object_set_new(names, *name, json_string(message));
}

static bool check_node_name(const GrNode *node, const char *word, GError **error)
{
    g_autoptr(json_t) known = json_object();
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(1, NULL, true);
    add_nodes(known, other_nodes, "");
    add_nodes(known, scaffolding, "");
    for (size_t i = 0; i < G_N_ELEMENTS(constructs); i++) {
        add_nodes(known, constructs[i].nodes, "");
        g_ptr_array_add(words, (char *)constructs[i].word);
    }
    if (json_object_get(known, word))
        return true;
    g_autofree char *advice = gr_text_suggest(word, (const char *const *)words->pdata);
    return gr_node_fail(node, error,
                        "'%s' is no construct and no node of Python's ast (functions go in "
                        "'forbid_calls'); %s",
                        word, advice);
}

bool gr_native_add_construct(const GrNode *node, const char *word, const char *message,
                             json_t *task, GError **error)
{
    json_t *names = json_object_get(task, "names");
    bool allows = g_str_equal(json_string_value(json_object_get(task, "kind")), "only_nodes");
    if (allows)
        add_nodes(names, scaffolding, "");
    for (size_t i = 0; i < G_N_ELEMENTS(constructs); i++) {
        if (!g_str_equal(constructs[i].word, word))
            continue;
        g_autofree char *stock = g_strconcat(constructs[i].subject, " not allowed", NULL);
        add_nodes(names, constructs[i].nodes, *message ? message : stock);
        if (!*constructs[i].nodes && !allows)
            json_object_set_new(task, "recursion", json_string(*message ? message : stock));
        return true;
    }
    json_object_set_new(names, word, json_string(message));
    return check_node_name(node, word, error);
}
