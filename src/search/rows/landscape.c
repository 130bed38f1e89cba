#include "search/rows/landscape.h"

#include "enclose/approx.h"
#include "expr/transform.h"
#include "search/rows/design_blas.h"

#include <math.h>
#include <string.h>

/* One ridge. Arrays over forms and rows run row by row within a form. */
typedef struct {
    const Ridge *ridge;
    size_t rows, forms, columns;
    FastTape *tape; /* (forms, cells) -> (outer, its partial derivatives) */
    Approximator *approximator;
    double *cells, *probabilities, *images, *slopes, *inputs, *outputs;
} Part;

struct Landscape {
    size_t dimension, count;
    Part *parts;
};

static double middle(const arb_t x) { return arf_get_d(arb_midref(x), ARF_RND_NEAR); }

static void part_init(Part *part, const Ridge *ridge)
{
    const Model *model = ridge->rows.model;
    Dag *dag = model->dag;
    size_t rows = ridge->rows.count, forms = ridge->symbols.count;
    ExprList variables = expr_free_variables(dag, (ExprList){&ridge->outer, 1});
    size_t columns = 0;
    while (columns < variables.count && variables.items[columns]->role == ROLE_RANDOM)
        columns++;
    *part = (Part){ridge,
                   rows,
                   forms,
                   columns,
                   .cells = g_new(double, rows *columns + 1),
                   .probabilities = g_new(double, rows),
                   .images = g_new(double, rows *forms + 1),
                   .slopes = g_new(double, rows *forms + 1),
                   .inputs = g_new(double, forms + columns + 1),
                   .outputs = g_new(double, forms + 1)};

    Expr *inputs = DAG_NEW(dag, Expr, forms + columns), *outputs = DAG_NEW(dag, Expr, forms + 1);
    outputs[0] = ridge->outer;
    for (size_t j = 0; j < forms; j++) {
        inputs[j] = ridge->symbols.items[j];
        outputs[j + 1] = expr_derivative(dag, ridge->outer, inputs[j]);
    }
    LOCAL_INTERVAL(cell);
    for (size_t c = 0; c < columns; c++) {
        size_t column = 0;
        inputs[forms + c] = variables.items[c];
        laws_find(model->laws, variables.items[c], &column);
        for (size_t i = 0; i < rows; i++) {
            rows_cell(&cell, &ridge->rows, i, column);
            part->cells[i * columns + c] = arf_get_d(cell.lo, ARF_RND_NEAR);
        }
    }
    for (size_t i = 0; i < rows; i++)
        part->probabilities[i] = middle(ridge->rows.probabilities + i);
    part->tape = fast_tape_new(dag, model->laws, (ExprList){inputs, forms + columns},
                               (ExprList){outputs, forms + 1});
    part->approximator = approximator_new(part->tape);
}

static void part_clear(Part *part)
{
    approximator_free(part->approximator);
    fast_tape_free(part->tape);
    double *arrays[] = {part->cells,  part->probabilities, part->images,
                        part->slopes, part->inputs,        part->outputs};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
}

Landscape *landscape_new(const Ridges *ridges)
{
    Landscape *landscape = g_new(Landscape, 1);
    *landscape =
        (Landscape){ridges->model->parameters.count, ridges->count, g_new(Part, ridges->count)};
    for (size_t r = 0; r < ridges->count; r++)
        part_init(&landscape->parts[r], &ridges->items[r]);
    return landscape;
}

void landscape_free(Landscape *landscape)
{
    for (size_t r = 0; r < landscape->count; r++)
        part_clear(&landscape->parts[r]);
    g_free(landscape->parts);
    g_free(landscape);
}

double landscape_cost(const Landscape *landscape)
{
    double cost = 1;
    for (const Part *part = landscape->parts; part < landscape->parts + landscape->count; part++) {
        for (size_t j = 0; j < part->forms; j++)
            cost += 200 + (double)part->rows * (80 + (double)part->ridge->designs[j].count);
    }
    return cost;
}

/* Sets `slopes` from the images; returns the mean value. */
static double run_rows(Part *part, double *slopes)
{
    double mean = 0;
    for (size_t i = 0; i < part->rows; i++) {
        for (size_t j = 0; j < part->forms; j++)
            part->inputs[j] = part->images[j * part->rows + i];
        memcpy(part->inputs + part->forms, part->cells + i * part->columns,
               part->columns * sizeof(double));
        approximator_run(part->approximator, part->outputs, part->inputs);
        mean += part->probabilities[i] * part->outputs[0];
        for (size_t j = 0; j < part->forms; j++)
            slopes[j * part->rows + i] = part->outputs[j + 1];
    }
    return mean;
}

/* total += the mean over rows of the sum over forms of slope a. */
static void add_mean(double *total, const Part *part, const double *slopes)
{
    g_autofree double *weights = g_new(double, part->rows);
    for (size_t j = 0; j < part->forms; j++) {
        for (size_t i = 0; i < part->rows; i++)
            weights[i] = part->probabilities[i] * slopes[j * part->rows + i];
        design_approximate_add_sum(total, &part->ridge->designs[j], weights);
    }
}

static double add_part(double *gradient, Part *part, const double *point)
{
    for (size_t j = 0; j < part->forms; j++)
        design_approximate_apply(part->images + j * part->rows, &part->ridge->designs[j], point);
    double value = run_rows(part, part->slopes);
    add_mean(gradient, part, part->slopes);
    return value;
}

double landscape_value(Landscape *landscape, double *gradient, const double *point)
{
    memset(gradient, 0, landscape->dimension * sizeof(double));
    double value = 0;
    for (size_t r = 0; r < landscape->count; r++)
        value += add_part(gradient, &landscape->parts[r], point);
    return value;
}

/* The gradient is 2 E H_i (g_i - E g), by a difference of slopes along each row's own direction. */
double landscape_variance(Landscape *landscape, double *gradient, const double *point)
{
    memset(gradient, 0, landscape->dimension * sizeof(double));
    Part *part = landscape->parts;
    if (landscape->count == 0 || !part->ridge->rows.law)
        return 0;
    size_t size = part->forms * part->rows;
    g_autofree double *mean = g_new0(double, landscape->dimension);
    g_autofree double *moves = g_new0(double, size + 1);
    add_part(mean, part, point);

    double variance = 0, largest = 0, scale = 1;
    for (size_t j = 0; j < part->forms; j++) {
        const Design *design = &part->ridge->designs[j];
        design_approximate_apply(moves + j * part->rows, design, mean);
        for (size_t i = 0, at = j * part->rows; i < part->rows; i++, at++) {
            moves[at] = part->slopes[at] * middle(design->squares + i) - moves[at];
            variance += part->probabilities[i] * part->slopes[at] * moves[at];
            largest = fmax(largest, fabs(moves[at]));
            scale = fmax(scale, fabs(part->images[at]));
        }
    }
    if (!(largest > 0))
        return variance;
    double step = 1e-7 * scale / largest;
    for (size_t at = 0; at < size; at++)
        part->images[at] += step * moves[at];
    run_rows(part, moves);
    for (size_t at = 0; at < size; at++)
        moves[at] = 2 * (moves[at] - part->slopes[at]) / step;
    add_mean(gradient, part, moves);
    return variance;
}
