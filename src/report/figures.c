/* The table's entries against the radius, and the two sides along each witness curve. */
#include "report/figures.h"

#include "enclose/enclose.h"
#include "report/phrases.h"
#include "report/plot.h"

#include <math.h>

enum {
    SAMPLES = 65,
    LEAST_DOUBLINGS = 2, /* a curve is drawn from t = 1 to a power of two in this range */
    MOST_DOUBLINGS = 48,
    CLEAR_LEAD_BITS = 10, /* ... the first at which the left side leads by this much */
};

static int compare_radii(const void *a, const void *b)
{
    return fmpq_cmp((*(const Entry *const *)a)->radius->value,
                    (*(const Entry *const *)b)->radius->value);
}

/* A supremum grows with the ball, so between two radii it lies above the lower bound at the first
 * and below the upper bound at the second. */
static void write_band(Page *page, const Result *result, EntryKey key)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (size_t i = 0; i < result->row_count; i++) {
        const Entry *entry = result->rows[i].entries[key];
        if (entry && arf_is_finite(entry->value.lo))
            g_ptr_array_add(entries, (void *)entry);
    }
    size_t count = entries->len;
    if (count == 0)
        return;
    g_ptr_array_sort(entries, compare_radii);
    Interval *radii = interval_vec_new(count), *values = interval_vec_new(count);
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = entries->pdata[i];
        interval_set_fmpq(&radii[i], entry->radius->value, FIGURE_PREC);
        interval_set(&values[i], &entry->value);
    }
    Plot plot = plot_begin(page->out, axis_fit(radii, count, 7),
                           axis_fit(values, count, FIGURE_LOG_RATIO), "R", entry_names[key], false);
    for (size_t i = 0; i < count; i++) {
        size_t next = MIN(i + 1, count - 1);
        double x = axis_share(&plot.x, radii[i].lo), lo = axis_share(&plot.y, values[i].lo);
        plot_box(&plot, x, axis_share(&plot.x, radii[next].lo), lo,
                 axis_share(&plot.y, values[next].hi), INK_FIRST);
        plot_mark(&plot, x, lo, INK_FIRST);
    }
    plot_end(
        &plot,
        page_phrase(page, "%s lies in the band, since it grows with R. Dots are lower bounds.%s",
                    page_variable(page, key == ENTRY_L ? "L_R" : "G_R"), plot_scale_note(&plot.y)));
    interval_vec_free(radii, count);
    interval_vec_free(values, count);
}

static void enclose_sides(Interval *lhs, Interval *rhs, Interval *t, Encloser *encloser,
                          double time)
{
    Interval *sides = interval_vec_new(2);
    interval_set_doubles(t, time, time);
    encloser_run(encloser, sides, t, FIGURE_PREC);
    interval_set(lhs, &sides[0]);
    interval_set(rhs, &sides[1]);
    interval_vec_free(sides, 2);
}

static int doublings_to_show(Encloser *encloser, const Deadline *deadline)
{
    LOCAL_INTERVAL(t);
    LOCAL_INTERVAL(lhs);
    LOCAL_INTERVAL(rhs);
    int doublings = LEAST_DOUBLINGS;
    for (; doublings < MOST_DOUBLINGS && !deadline_passed(deadline); doublings++) {
        enclose_sides(&lhs, &rhs, &t, encloser, ldexp(1, doublings));
        arf_mul_2exp_si(rhs.hi, rhs.hi, CLEAR_LEAD_BITS);
        if (arf_cmpabs(lhs.lo, rhs.hi) > 0 || !interval_is_finite(&lhs))
            break;
    }
    return doublings;
}

static void write_curve(Page *page, const Model *model, const Statement *statement,
                        const Witness *witness, const Deadline *deadline)
{
    g_autoptr(Encloser) encloser =
        encloser_new(model->dag, model->laws, EXPR_LIST(model->dag, model->t),
                     EXPR_LIST(model->dag, witness->lhs, witness->rhs));
    int doublings = doublings_to_show(encloser, deadline);
    Interval *times = interval_vec_new(SAMPLES), *sides = interval_vec_new((size_t)2 * SAMPLES);
    for (int i = 0; i < SAMPLES && !deadline_passed(deadline); i++) {
        double time = exp2((double)doublings * i / (SAMPLES - 1));
        enclose_sides(&sides[i], &sides[SAMPLES + i], &times[i], encloser,
                      witness->integers ? round(time) : time);
    }
    if (!deadline_passed(deadline)) {
        Plot plot = plot_begin(page->out, axis_fit(times, SAMPLES, 7),
                               axis_fit(sides, (size_t)2 * SAMPLES, FIGURE_LOG_RATIO), "t",
                               page_text(page, "%s", statement->name), false);
        plot_line(&plot, times, sides, SAMPLES, INK_SECOND);
        plot_line(&plot, times, sides + SAMPLES, SAMPLES, INK_FIRST);
        plot_end(&plot,
                 page_phrase(page, "The %s and the %s, with every constant 1, %s.%s",
                             "<b class=\"second\">left side</b>",
                             "<b class=\"first\">right side</b>",
                             phrase_witness(page, statement, witness), plot_scale_note(&plot.y)));
    }
    interval_vec_free(times, SAMPLES);
    interval_vec_free(sides, (size_t)2 * SAMPLES);
}

static void write_curves(Page *page, const Result *result, const Deadline *deadline)
{
    for (size_t i = 0; i < result->statement_count; i++) {
        const Statement *statement = result->statements[i];
        const Witness *witness = &ledger_conclusion(result->ledger, statement)->witness;
        if (witness->is_curve && witness->lhs && witness->rhs &&
            statement_is_shown(result, statement))
            write_curve(page, result->model, statement, witness, deadline);
    }
}

static void write_bands(Page *page, const Result *result, G_GNUC_UNUSED const Deadline *deadline)
{
    write_band(page, result, ENTRY_L);
    write_band(page, result, ENTRY_G);
}

void write_figures(Page *page, const Findings *findings)
{
    static const struct {
        const char *heading;
        void (*write)(Page *page, const Result *result, const Deadline *deadline);
    } groups[] = {
        {"Growth with the radius", write_bands},
        {"Along the witness curves", write_curves},
        {"Landscape", write_landscapes},
    };
    /* Figures may use what the run left of its time, and half a second in any case. */
    Deadline deadline = deadline_in(MAX(findings->spare_seconds, 0.5), NULL);
    dag_set_deadline(findings->model->dag, &deadline);
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        g_autoptr(GString) figures = g_string_new(NULL);
        Page draft = *page;
        draft.out = figures;
        groups[i].write(&draft, findings->result, &deadline);
        if (figures->len == 0)
            continue;
        page->layout->heading(page, 2, groups[i].heading);
        g_string_append_printf(page->out, "<div class=\"figures\">\n%s</div>\n", figures->str);
    }
    dag_set_deadline(findings->model->dag, NULL);
}
