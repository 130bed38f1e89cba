/* F, the Hessian's norm and G over one ball, with the points that attain the table's entries. */
#include "report/figures.h"

#include "base/decimal.h"
#include "enclose/enclose.h"
#include "report/plot.h"

#include <math.h>

enum {
    LARGEST_RADIUS = 4, /* further out, one feature tends to hide the rest */
    LINE_SAMPLES = 201,
    MAP_SIDE = 64,
    COSTLY_SHARE = 4, /* fewer samples each way, if each needs a sum or an integral */
    LANDSCAPE_PREC = 53,
    QUADRATURE_BITS = 12, /* finer than a pixel */
};

typedef struct {
    Page *page;
    const Model *model;
    const Row *row;
    const Deadline *deadline;
    const char *name;
    Encloser *encloser;
    bool costly;
    EntryKey marked;
} Landscape;

static Axis axis_of_parameter(const Landscape *landscape, size_t index)
{
    double center = fmpq_get_d(landscape->model->center.items[index]->value);
    double radius = fmpq_get_d(landscape->row->radius->value);
    return (Axis){SCALE_LINEAR, center - radius, center + radius};
}

static void set_at_share(Interval *x, const Axis *axis, double share)
{
    double place = axis->lo + share * (axis->hi - axis->lo);
    interval_set_doubles(x, place, place);
}

static void enclose_at(Interval *value, const Landscape *landscape, const Interval *point)
{
    if (deadline_passed(landscape->deadline) ||
        encloser_run(landscape->encloser, value, point, LANDSCAPE_PREC) < REGULARITY_DEFINED)
        interval_set_entire(value);
}

static void mark_point(const Landscape *landscape, const Plot *plot, ExprList point)
{
    if (point.count != landscape->model->parameters.count)
        return;
    Interval *place = interval_vec_new(2);
    for (size_t i = 0; i < point.count; i++)
        interval_set_fmpq(&place[i], point.items[i]->value, FIGURE_PREC);
    if (point.count == 1)
        enclose_at(&place[1], landscape, &place[0]);
    if (interval_is_finite(&place[1]))
        plot_mark(plot, axis_share(&plot->x, place[0].lo), axis_share(&plot->y, place[1].hi),
                  INK_SECOND);
    interval_vec_free(place, 2);
}

static void end_figure(const Landscape *landscape, const Plot *plot, const char *note)
{
    Page *page = landscape->page;
    const Entry *entry = landscape->row->entries[landscape->marked];
    const char *mark = "";
    if (entry && entry->at.count > 0) {
        mark_point(landscape, plot, entry->at);
        mark_point(landscape, plot, entry->to);
        mark = page_phrase(page, " The %s for %s is %s.",
                           entry->to.count             ? "best pair"
                           : entry->key == ENTRY_F_MIN ? "minimiser"
                                                       : "maximiser",
                           entry_names[entry->key], "<b class=\"second\">marked</b>");
    }
    plot_end(plot, page_phrase(page, "%s, sampled on the ball of radius %s.%s%s", landscape->name,
                               page_expr(page, landscape->row->radius), mark, note));
}

/* A logarithmic axis would drop negative values, and magnify a dip to zero. */
static Axis axis_of_values(const Interval *values, size_t count)
{
    const double ratio = FIGURE_LOG_RATIO * FIGURE_LOG_RATIO;
    Axis linear = axis_fit(values, count, INFINITY);
    return linear.hi > ratio && -linear.lo < linear.hi / 10 ? axis_fit(values, count, ratio)
                                                            : linear;
}

static const char *parameter_name(const Landscape *landscape, size_t index)
{
    return page_text(landscape->page, "%s", landscape->model->parameters.items[index]->name);
}

static void write_graph(const Landscape *landscape)
{
    size_t count = landscape->costly ? LINE_SAMPLES / COSTLY_SHARE + 1 : LINE_SAMPLES;
    Axis x = axis_of_parameter(landscape, 0);
    Interval *points = interval_vec_new(count), *values = interval_vec_new(count);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        set_at_share(&points[i], &x, (double)i / (double)(count - 1));
        enclose_at(&values[i], landscape, &points[i]);
        any |= interval_is_finite(&values[i]);
    }
    if (any && !deadline_passed(landscape->deadline)) {
        Plot plot = plot_begin(landscape->page->out, x, axis_of_values(values, count),
                               parameter_name(landscape, 0), landscape->name, false);
        plot_line(&plot, points, values, count, INK_FIRST);
        end_figure(landscape, &plot, plot_scale_note(&plot.y));
    }
    interval_vec_free(points, count);
    interval_vec_free(values, count);
}

/* Cells outside the ball get the whole line. */
static void sample_disc(Interval *values, const Landscape *landscape, const Axis axes[2], int side)
{
    Interval *point = interval_vec_new(2);
    for (int cell = 0; cell < side * side; cell++) {
        int row = cell / side;
        double shares[2] = {(cell % side + 0.5) / side, (row + 0.5) / side};
        for (int i = 0; i < 2; i++)
            set_at_share(&point[i], &axes[i], shares[i]);
        if (hypot(shares[0] - 0.5, shares[1] - 0.5) <= 0.5)
            enclose_at(&values[cell], landscape, point);
        else
            interval_set_entire(&values[cell]);
    }
    interval_vec_free(point, 2);
}

static void write_map(const Landscape *landscape)
{
    int side = landscape->costly ? MAP_SIDE / COSTLY_SHARE : MAP_SIDE;
    size_t count = (size_t)side * (size_t)side;
    Axis axes[2] = {axis_of_parameter(landscape, 0), axis_of_parameter(landscape, 1)};
    Interval *values = interval_vec_new(count);
    sample_disc(values, landscape, axes, side);
    Axis height = axis_of_values(values, count);
    g_autofree int *shades = g_new(int, count);
    const Interval *least = NULL, *most = NULL;
    for (size_t i = 0; i < count; i++) {
        shades[i] = -1;
        if (!interval_is_finite(&values[i]))
            continue;
        shades[i] = MIN((int)(axis_share(&height, values[i].hi) * PLOT_SHADES), PLOT_SHADES - 1);
        least = least && arf_cmp(least->lo, values[i].lo) <= 0 ? least : &values[i];
        most = most && arf_cmp(most->hi, values[i].hi) >= 0 ? most : &values[i];
    }
    if (least && most && !deadline_passed(landscape->deadline)) {
        Page *page = landscape->page;
        Plot plot = plot_begin(page->out, axes[0], axes[1], parameter_name(landscape, 0),
                               parameter_name(landscape, 1), true);
        plot_shades(&plot, shades, side);
        g_autofree char *lo = decimal_text_of_arf(least->lo, 3, ROUND_DOWN);
        g_autofree char *hi = decimal_text_of_arf(most->hi, 3, ROUND_UP);
        end_figure(landscape, &plot,
                   page_phrase(page, " The colour strengthens from %s to %s.%s",
                               page_number(page, lo), page_number(page, hi),
                               plot_scale_note(&height)));
    }
    interval_vec_free(values, count);
}

static void write_landscape(Landscape landscape, const char *name, Expr height)
{
    const Model *model = landscape.model;
    if (!height || !expr_is_valid(height) || !expr_has(height, HAS_PARAMETER))
        return;
    g_autoptr(Encloser) encloser =
        encloser_new(model->dag, model->laws, model->parameters, EXPR_LIST(model->dag, height));
    encloser_set_accuracy(encloser, QUADRATURE_BITS);
    encloser_set_deadline(encloser, landscape.deadline);
    landscape.name = name;
    landscape.encloser = encloser;
    landscape.costly = expr_has(height, HAS_EXPECT);
    (model->parameters.count == 1 ? write_graph : write_map)(&landscape);
}

/* NULL unless the formula is right almost everywhere. A matrix gives its norm. */
static Expr height_of(Dag *dag, const Quantity *quantity, size_t order)
{
    if (quantity->obstacle || quantity->domain.count > 0)
        return NULL;
    return order ? expr_spectral(dag, quantity->values.items, order) : quantity->values.items[0];
}

static const Row *row_to_draw(const Result *result)
{
    const Row *best = NULL;
    for (size_t i = 0; i < result->row_count; i++) {
        const Row *row = &result->rows[i];
        if (!row->entries[ENTRY_L] && !row->entries[ENTRY_G])
            continue;
        bool fits = fmpq_cmp_ui(row->radius->value, LARGEST_RADIUS) <= 0;
        bool best_fits = best && fmpq_cmp_ui(best->radius->value, LARGEST_RADIUS) <= 0;
        if (!best || (fmpq_cmp(row->radius->value, best->radius->value) > 0 ? fits : !best_fits))
            best = row;
    }
    return best;
}

void write_landscapes(Page *page, const Result *result, const Deadline *deadline)
{
    const Model *model = result->model;
    Landscape landscape = {.page = page,
                           .model = model,
                           .row = row_to_draw(result),
                           .deadline = deadline,
                           .marked = ENTRY_F_MIN};
    size_t order = model->parameters.count;
    if (order > 2 || !landscape.row)
        return;
    for (size_t i = 0; i < order; i++) {
        Axis axis = axis_of_parameter(&landscape, i);
        if (!isfinite(axis.hi - axis.lo) || axis.lo >= axis.hi)
            return;
    }
    Derived *derived = ledger_derived(result->ledger);
    write_landscape(landscape, "F", height_of(model->dag, derived_objective(derived), 0));
    landscape.marked = ENTRY_L;
    if (landscape.row->entries[ENTRY_L])
        write_landscape(landscape, "‖∇²F‖", height_of(model->dag, derived_hessian(derived), order));
    landscape.marked = ENTRY_G;
    if (landscape.row->entries[ENTRY_G])
        write_landscape(landscape, "G", height_of(model->dag, derived_moment(derived), 0));
}
