/* The bodies of the documents on a witness, a box and a certificate. */
#include "report/document.h"
#include "report/phrases.h"

static Grid grid_of_enclosures(void)
{
    Grid grid = grid_new(GRID_LIST, 3, 2);
    grid_add(&grid, "quantity", TONE_STRONG);
    grid_add(&grid, "", TONE_STRONG);
    grid_add(&grid, "bound", TONE_STRONG);
    return grid;
}

static void add_enclosure(Grid *grid, Page *page, const char *name, const Interval *value,
                          Precision precision)
{
    g_auto(Rounded) rounded = round_interval(value, precision);
    for (int upper = 0; upper < 2; upper++) {
        grid_add(grid, upper ? "" : name, TONE_PLAIN);
        grid_add(grid, page_text(page, upper ? "≤" : "≥"), TONE_FAINT);
        grid_add(grid, page_number(page, upper ? rounded.hi : rounded.lo), TONE_PLAIN);
    }
}

static const char *phrase_box(Page *page, const BoxResult *box)
{
    enum { SHOWN_SIDES = 12 };
    const char *list = "";
    for (size_t i = 0; i < MIN(box->lo.count, SHOWN_SIDES); i++) {
        const char *name = page_expr(page, box->model->parameters.items[i]);
        const char *lo = page_expr(page, box->lo.items[i]), *hi = page_expr(page, box->hi.items[i]);
        list = page_join(page, list, ", ",
                         box->lo.items[i] == box->hi.items[i]
                             ? page_phrase(page, "%s = %s", name, lo)
                             : page_phrase(page, "%s ∈ [%s, %s]", name, lo, hi));
    }
    return box->lo.count > SHOWN_SIDES ? page_phrase(page, "%s, …", list) : list;
}

void write_box(Page *page, const Findings *findings)
{
    const BoxResult *box = findings->box;
    size_t order = box->model->parameters.count;
    page->layout->heading(page, 2, page_phrase(page, "Bounds for %s", phrase_box(page, box)));
    g_auto(Grid) grid = grid_of_enclosures();
    for (size_t i = 0; i < BOX_PART_COUNT; i++) {
        BoxPart part = box_part(box, i);
        for (size_t item = 0; item < part.enclosure->count; item++) {
            if (part.rank == 2 && item / order > item % order)
                continue; /* the Hessian is symmetric */
            g_autofree char *label = box_part_label(box, part, item);
            add_enclosure(&grid, page, page_text(page, "%s", label), &part.enclosure->values[item],
                          findings->precision);
        }
    }
    page->layout->grid(page, &grid);
    for (size_t i = 0; i < BOX_PART_COUNT; i++) {
        BoxPart part = box_part(box, i);
        if (part.enclosure->reason)
            page->layout->paragraph(page, TONE_PLAIN,
                                    page_text(page, "%s: %s", part.key, part.enclosure->reason));
    }
}

/* Every digit is given, since a nearby point may not do. */
static void write_point(Page *page, const char *name, ExprList point)
{
    if (point.count == 0)
        return;
    const char *list = "";
    for (size_t i = 0; i < point.count; i++)
        list = page_join(page, list, ", ",
                         page_number(page, page_keep(page, exact_text(point.items[i]))));
    page->layout->paragraph(
        page, TONE_PLAIN, page_phrase(page, point.count > 1 ? "%s = [%s]" : "%s = %s", name, list));
}

void write_witness(Page *page, const Findings *findings)
{
    static const char *const misses[] = {
        [VERDICT_UNKNOWN] = "These constants may or may not work.",
        [VERDICT_PROVED] =
            "The statement is proved for some constants, and these may be among them.",
        [VERDICT_REFUTED] =
            "The statement is refuted, though no point was found that shows it in numbers.",
    };
    const Layout *layout = page->layout;
    const WitnessSearch *search = findings->witness;
    const Counterexample *found = search->found;
    if (!found) {
        layout->heading(
            page, 2, page_text(page, "No witness against %s was found", search->statement->name));
        Verdict verdict = search->conclusion->verdict;
        layout->paragraph(page, TONE_DOUBT, misses[verdict]);
        if (verdict == VERDICT_REFUTED)
            layout->paragraph(
                page, TONE_PLAIN,
                page_phrase(page, "Reason: %s.",
                            phrase_conclusion(page, search->statement, search->conclusion)));
        return;
    }
    layout->heading(page, 2, page_text(page, "%s fails", search->statement->name));
    for (size_t i = 0; i < found->constant_count; i++)
        write_point(page, page_variable(page, found->constants[i].name),
                    (ExprList){&found->constants[i].value, 1});
    write_point(page, page_phrase(page, "at %s", page_variable(page, "θ")), found->at);
    write_point(page, page_phrase(page, "and %s", page_variable(page, "φ")), found->to);
    write_point(page, "with its own variables", found->extra);

    Precision precision = precision_to_separate(found->lhs, found->rhs, findings->precision);
    layout->heading(page, 2, "The two sides there");
    layout->paragraph(page, TONE_PLAIN, page_text(page, "left: %s", found->lhs_text));
    layout->paragraph(page, TONE_PLAIN, page_text(page, "right: %s", found->rhs_text));
    g_auto(Grid) grid = grid_of_enclosures();
    add_enclosure(&grid, page, "left", found->lhs, precision);
    add_enclosure(&grid, page, "right", found->rhs, precision);
    layout->grid(page, &grid);
}

void write_check(Page *page, const CertificateCheck *check)
{
    page->layout->heading(page, 1, page_text(page, "Certificate %s", check->file));
    for (const char *const *line = check->lines; *line; line++)
        page->layout->paragraph(page, TONE_PLAIN, page_text(page, "%s", *line));
    page->layout->paragraph(page, check->objection ? TONE_BAD : TONE_GOOD,
                            check->objection ? "It is not accepted." : "It is accepted.");
}
