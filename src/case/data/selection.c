#include "case/data/selection.h"

#include "case/limits.h"
#include "case/settled.h"
#include "case/spelling.h"

enum { LISTED_COLUMNS = 12 };

void selection_names(GPtrArray *names, const Syntax *form)
{
    if (form->kind == SYNTAX_STRING)
        g_ptr_array_add(names, (void *)form->text);
    for (size_t i = 0; i < (form->kind == SYNTAX_COMPARISON ? 1 : form->count); i++)
        selection_names(names, form->children[i]);
}

typedef struct {
    Reader *reader;
    const Sheet *sheet;
    GHashTable *by_name, *by_folded; /* 1 + the column, or 0 for a name that several have */
    GArray *picks;
} Selection;

static GHashTable *index_header(const Sheet *sheet, bool fold)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < sheet->width; i++) {
        char *key = fold ? field_folded(field_of(sheet->header[i])) : g_strdup(sheet->header[i]);
        g_hash_table_insert(index, key,
                            GSIZE_TO_POINTER(g_hash_table_contains(index, key) ? 0 : i + 1));
    }
    return index;
}

static bool fail_unknown_column(const Selection *selection, const Syntax *name)
{
    const Sheet *sheet = selection->sheet;
    if (g_str_equal(place_line(sheet->dag, name->place), name->text)) {
        fail_at(sheet->error, name->place, "'%s' is given no column, and %s has none of that name",
                name->text, sheet->path);
        return suggest(sheet->error, "add %s = \"COLUMN\" or %s = rest after the file's name",
                       name->text, name->text);
    }
    fail_at(sheet->error, name->place, "%s has no column \"%s\"", sheet->path, name->text);
    if (sheet->options.header == HEADER_ABSENT)
        return suggest(sheet->error, "without a header, write column(1) for the first column");
    Spelling spelling = {name->text, NULL, 0};
    g_autoptr(GString) all = g_string_new("its columns are");
    for (size_t i = 0; i < sheet->width; i++) {
        if (!g_utf8_validate(sheet->header[i], -1, NULL))
            return suggest(sheet->error, "its header is not UTF-8 text: add encoding = "
                                         "\"windows-1252\", or the file's own, to csv(...)");
        const char *shown = field_shown(sheet->dag, field_of(sheet->header[i]));
        spelling_offer(&spelling, shown);
        if (i < LISTED_COLUMNS)
            g_string_append_printf(all, "%s \"%s\"", i > 0 ? "," : "", shown);
    }
    g_string_append(all, sheet->width > LISTED_COLUMNS ? ", ..." : "");
    return spelling_suggest(sheet->error, &spelling, NULL, all->str);
}

static bool find_named(const Selection *selection, size_t *column, const Syntax *name)
{
    void *found = NULL;
    g_autofree char *folded = field_folded(field_trimmed(name->text, strlen(name->text)));
    if (!g_hash_table_lookup_extended(selection->by_name, name->text, NULL, &found) &&
        !g_hash_table_lookup_extended(selection->by_folded, folded, NULL, &found))
        return fail_unknown_column(selection, name);
    *column = GPOINTER_TO_SIZE(found) - 1;
    if (found)
        return true;
    fail_at(selection->sheet->error, name->place, "%s has several columns \"%s\"",
            selection->sheet->path, name->text);
    return suggest(selection->sheet->error, "choose one by its place, as in column(3)");
}

/* "name" or column(3). */
static bool find_column(const Selection *selection, size_t *column, const Syntax *syntax)
{
    Reader *reader = selection->reader;
    if (syntax->kind == SYNTAX_STRING)
        return find_named(selection, column, syntax);
    const char *text = place_brief(reader->dag, syntax->place);
    if (!syntax_is(syntax, SYNTAX_CALL, "column") || syntax->count != 1) {
        fail_at(reader->error, syntax->place, "expected a column, not %s", text);
        if (syntax->kind == SYNTAX_NAME)
            return suggest(reader->error, "a column's name has quotes: \"%s\"", text);
        if (syntax->kind == SYNTAX_NUMBER)
            return suggest(reader->error, "write column(%s); for an intercept, let z = [1, x]",
                           text);
        return suggest(reader->error,
                       "write \"a\", \"a\" == \"b\", onehot(\"a\"), rest, rest except "
                       "[\"a\"], a list of these, or standardize(...)");
    }
    slong number = 0;
    if (!evaluate_integer(reader, NULL, &number, syntax->children[0], "the place of a column"))
        return false;
    *column = (size_t)number - 1;
    return (number >= 1 && (size_t)number <= selection->sheet->width) ||
           fail_at(reader->error, syntax->place, "the columns of %s are 1..%zu",
                   selection->sheet->path, selection->sheet->width);
}

/* "a" == "b", or with a number. */
static bool read_comparison(const Selection *selection, Pick *pick, const Syntax *form)
{
    const Syntax *label = form->children[1];
    const Syntax *unsigned_label = label->kind == SYNTAX_NEGATION ? label->children[0] : label;
    if (form->count != 2 || (label->joint != TOKEN_EQUAL && label->joint != TOKEN_UNEQUAL) ||
        (label->kind != SYNTAX_STRING && unsigned_label->kind != SYNTAX_NUMBER)) {
        fail_at(selection->sheet->error, form->place,
                "a column is compared with one label, by == or !=");
        return suggest(selection->sheet->error,
                       "take the column, and then write let y = if(c > 0, 1, 0)");
    }
    pick->kind = label->joint == TOKEN_EQUAL ? PICK_EQUAL : PICK_UNEQUAL;
    pick->label = dag_printf(selection->sheet->dag, "%s%s", label == unsigned_label ? "" : "-",
                             unsigned_label->text);
    return find_column(selection, &pick->column, form->children[0]);
}

static bool add_picks(Selection *selection, Pick pick, const Syntax *form)
{
    bool standardizes = syntax_is(form, SYNTAX_CALL, "standardize") && form->count > 0;
    if (standardizes || form->kind == SYNTAX_LIST) {
        pick.standardized |= standardizes;
        for (size_t i = 0; i < form->count; i++)
            if (!add_picks(selection, pick, form->children[i]))
                return false;
        return true;
    }
    bool valid = true;
    pick.syntax = form;
    if (syntax_is(form->kind == SYNTAX_EXCEPT ? form->children[0] : form, SYNTAX_NAME, "rest")) {
        pick.kind = PICK_REST;
    } else if (syntax_is(form, SYNTAX_CALL, "onehot") && form->count == 1) {
        pick.kind = PICK_ONEHOT;
        valid = find_column(selection, &pick.column, form->children[0]);
    } else if (form->kind == SYNTAX_COMPARISON) {
        valid = read_comparison(selection, &pick, form);
    } else {
        valid = find_column(selection, &pick.column, form);
    }
    g_array_append_val(selection->picks, pick);
    return valid;
}

/* R and pandas write the names of rows in a first column that has no name of its own. */
static bool holds_row_names(const Sheet *sheet, size_t column)
{
    return column == 0 && sheet->options.header != HEADER_ABSENT &&
           (!*sheet->header[0] || strcmp(sheet->header[0], "Unnamed: 0") == 0);
}

static bool add_rest(const Selection *selection, GArray *picks, Pick rest)
{
    const Sheet *sheet = selection->sheet;
    g_autofree bool *taken = g_new0(bool, sheet->width + 1);
    for (guint i = 0; i < selection->picks->len; i++) {
        Pick other = g_array_index(selection->picks, Pick, i);
        taken[other.column] |= other.kind != PICK_REST;
    }
    const Syntax *except = rest.syntax->kind == SYNTAX_EXCEPT ? rest.syntax->children[1] : NULL;
    bool is_list = except && except->kind == SYNTAX_LIST;
    for (size_t i = 0, column = 0; except && i < (is_list ? except->count : 1); i++) {
        if (!find_column(selection, &column, is_list ? except->children[i] : except))
            return false;
        taken[column] = true;
    }
    for (rest.kind = PICK_NUMBER, rest.column = 0; rest.column < sheet->width; rest.column++) {
        if (taken[rest.column] || holds_row_names(sheet, rest.column))
            continue;
        if (!*sheet->header[rest.column] && sheet->options.header != HEADER_ABSENT) {
            fail_at(sheet->error, rest.syntax->place, "column %zu of %s has no name",
                    rest.column + 1, sheet->path);
            return suggest(sheet->error,
                           "write rest except [column(%zu)], or take it as column(%zu)",
                           rest.column + 1, rest.column + 1);
        }
        g_array_append_val(picks, rest);
    }
    return true;
}

GArray *selection_picks(Reader *reader, const Sheet *sheet, const Syntax *const *forms,
                        size_t count)
{
    g_autoptr(GHashTable) by_name = index_header(sheet, false);
    g_autoptr(GHashTable) by_folded = index_header(sheet, true);
    g_autoptr(GArray) typed = g_array_new(false, false, sizeof(Pick));
    Selection selection = {reader, sheet, by_name, by_folded, typed};
    for (size_t i = 0; i < count; i++)
        if (!add_picks(&selection, (Pick){.owner = i}, forms[i]))
            return NULL;
    g_autoptr(GArray) picks = g_array_new(false, false, sizeof(Pick));
    for (guint i = 0; i < typed->len; i++) {
        Pick pick = g_array_index(typed, Pick, i);
        Site site = reader_site(reader, pick.syntax->place);
        if (pick.kind != PICK_REST)
            g_array_append_val(picks, pick);
        else if (!site_spend(&site, sheet->width + typed->len) ||
                 !add_rest(&selection, picks, pick))
            return NULL;
        if (picks->len > CASE_RANDOM_LIMIT)
            return SITE_FAIL(&site, "this goes past the limit of %d random variables",
                             CASE_RANDOM_LIMIT);
    }
    return g_steal_pointer(&picks);
}
