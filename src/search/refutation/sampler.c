#include "search/refutation/sampler.h"

#include <math.h>

#include "enclose/enclose.h"
#include "expr/transform.h"
#include "search/numeric/vector.h"
#include "search/refutation/scout.h"

enum { BASE_PRECISION = 53, PRECISION_LIMIT = 1 << 14 };
enum { QUADRATURE_NODES = 1000, QUADRATURE_BITS = 12, APPLICATION_WORK = 8, ROTATION_WORK = 4 };
enum { SAMPLE_WORK_LIMIT = 2000000, NODES_PER_WORK = 2, MANTISSA_RANGE = 900 };

struct Sampler {
    Encloser *encloser;
    Interval *inputs, *outputs; /* the variables and F_star; lhs, the terms and the requirements */
    size_t input_count, output_count;
    ExprList variables, expressions;
    int64_t work;
    Scout *scout;
    double *arguments, *results;
};

int64_t evaluation_work(const Model *model, ExprList expressions)
{
    g_autoptr(GPtrArray) all = expr_nodes(expressions, NULL);
    g_autoptr(GPtrArray) outer = expr_nodes(expressions, expr_is_expectation);
    size_t rows = laws_most_rows(model->laws), work = 0;
    for (guint i = 0; i < all->len; i++) {
        Expr node = all->pdata[i];
        size_t repeats = all->len > outer->len && expr_has(node, HAS_RANDOM)
                             ? rows ? rows : QUADRATURE_NODES
                             : 1;
        work += repeats * (node->count + (node->kind == EXPR_APPLY ? APPLICATION_WORK : 0));
        if (node->kind == EXPR_SPECTRAL || node->kind == EXPR_LAMBDA_MAX)
            work += ROTATION_WORK * node->count * node->index;
    }
    return 2 + (int64_t)(work / NODES_PER_WORK);
}

static Sampler *sampler_new(const Hunt *hunt)
{
    const Demand *demand = hunt->demand;
    Sampler *sampler = g_new0(Sampler, 1);
    sampler->input_count = demand->variables.count + 1;
    sampler->output_count = 1 + demand->terms.count + demand->domain.count;
    sampler->inputs = interval_vec_new(sampler->input_count);
    sampler->outputs = interval_vec_new(sampler->output_count);

    sampler->arguments = g_new0(double, sampler->input_count);
    sampler->results = g_new0(double, sampler->output_count);

    Expr *outputs = DAG_NEW(hunt->dag, Expr, sampler->output_count);

    if (demand->infimum)
        interval_set(&sampler->inputs[demand->variables.count], demand->infimum);
    outputs[0] = demand->lhs;
    for (size_t i = 0; i < demand->terms.count; i++)
        outputs[1 + i] = demand->terms.items[i];
    for (size_t i = 0; i < demand->domain.count; i++)
        outputs[1 + demand->terms.count + i] = demand->domain.items[i].value;

    sampler->variables =
        expr_list_join(hunt->dag, demand->variables, (ExprList){&hunt->model->f_star, 1});
    sampler->expressions = (ExprList){outputs, sampler->output_count};
    sampler->work = evaluation_work(hunt->model, sampler->expressions);
    return sampler;
}

static Sampler *sampler_of(Hunt *hunt)
{
    if (!hunt->sampler)
        hunt->sampler = sampler_new(hunt);
    return hunt->sampler;
}

void sampler_free(Sampler *sampler)
{
    g_clear_pointer(&sampler->encloser, encloser_free);
    g_clear_pointer(&sampler->scout, scout_free);
    g_free(sampler->arguments);
    g_free(sampler->results);
    interval_vec_free(sampler->inputs, sampler->input_count);
    interval_vec_free(sampler->outputs, sampler->output_count);
    g_free(sampler);
}

/* log |x|, for an x of any size. */
static double log_size(const arf_t x)
{
    if (arf_is_special(x))
        return arf_is_zero(x) ? -INFINITY : INFINITY;
    LOCAL_ARF(mantissa);
    LOCAL_FMPZ(exponent);
    arf_frexp(mantissa, exponent, x);
    double bits =
        fmpz_bits(exponent) > MANTISSA_RANGE ? fmpz_sgn(exponent) * 1e270 : fmpz_get_d(exponent);
    return log(fabs(arf_get_d(mantissa, ARF_RND_NEAR))) + M_LN2 * bits;
}

/* Rises with x, is near x for small ones, and stays a double. */
static double squashed(const arf_t x)
{
    double size = log_size(x);
    return arf_sgn(x) * (size > 40 ? size : log1p(exp(size)));
}

static Sample judge(const Demand *demand, Interval *lhs, const Interval *terms)
{
    if (demand->relation == SIGNS_ZERO && arf_sgn(lhs->lo) < 0 && arf_cmpabs(lhs->lo, lhs->hi) > 0)
        interval_neg(lhs, lhs);
    Signs signs = interval_signs(lhs);
    bool fails = !(signs & demand->relation), possible = !signs_within(signs, demand->relation);
    Sample sample = {.excess = squashed(lhs->lo)};
    double largest = -1e300;
    for (size_t i = 0; i < demand->terms.count; i++) {
        fails &= arf_sgn(terms[i].hi) <= 0;
        possible &= arf_sgn(terms[i].lo) <= 0;
        sample.excess = fmin(sample.excess, -squashed(terms[i].hi));
        if (arf_sgn(terms[i].hi) > 0)
            largest = fmax(largest, log_size(terms[i].hi));
    }
    sample.outlook = fails ? OUTLOOK_FAILS : possible ? OUTLOOK_CLOSE : OUTLOOK_HOLDS;
    sample.ratio = signs == SIGNS_POSITIVE ? log_size(lhs->lo) - largest : -INFINITY;
    return sample;
}

/* Large and small coordinates cancel, which takes more bits. */
static slong precision_for(const Interval *point, size_t count)
{
    double bits = 0;
    for (size_t i = 0; i < count; i++)
        if (!arf_is_special(point[i].lo))
            bits = fmax(bits, fmax(fabs(log_size(point[i].lo)) / M_LN2,
                                   (double)arf_bits(point[i].lo) / 16));
    return bits < 8 ? BASE_PRECISION : (slong)fmin(BASE_PRECISION + 8 * bits, PRECISION_LIMIT);
}

Sample hunt_sample(Hunt *hunt, const Interval *point)
{
    const Demand *demand = hunt->demand;
    const Sample outside = {OUTLOOK_HOLDS, -INFINITY, -INFINITY};
    Sampler *sampler = sampler_of(hunt);
    slong prec = precision_for(point, demand->variables.count);
    if (expr_has(demand->lhs, HAS_EXPECT))
        prec = MIN(prec, 2L * BASE_PRECISION);
    if (hunt_is_over(hunt) || sampler->work > SAMPLE_WORK_LIMIT)
        return outside;
    budget_spend(&hunt->budget, sampler->work * (1 + prec / 256));
    if (!sampler->encloser) {
        sampler->encloser =
            encloser_new(hunt->dag, hunt->model->laws, sampler->variables, sampler->expressions);
        encloser_set_deadline(sampler->encloser, hunt->budget.deadline);
        encloser_set_accuracy(sampler->encloser, QUADRATURE_BITS);
    }

    hunt->points_tried++;
    for (size_t i = 0; i < demand->variables.count; i++)
        interval_set(&sampler->inputs[i], &point[i]);
    Regularity regularity =
        encloser_run(sampler->encloser, sampler->outputs, sampler->inputs, prec);
    const Interval *requirements = sampler->outputs + 1 + demand->terms.count;
    for (size_t i = 0; i < demand->domain.count; i++)
        if (!(interval_signs(&requirements[i]) & demand->domain.items[i].signs))
            return outside;
    return regularity == REGULARITY_NOWHERE ? outside
                                            : judge(demand, sampler->outputs, sampler->outputs + 1);
}

Interval *point_of_doubles(const double *x, size_t count)
{
    Interval *point = interval_vec_new(count);
    for (size_t i = 0; i < count; i++)
        if (isfinite(x[i]))
            interval_set_doubles(&point[i], x[i], x[i]);
    return point;
}

Sample hunt_sample_doubles(Hunt *hunt, const double *x)
{
    size_t count = hunt->demand->variables.count;
    Interval *point = point_of_doubles(x, count);
    Sample sample = hunt_sample(hunt, point);
    interval_vec_free(point, count);
    return sample;
}

double hunt_excess(Hunt *hunt, const double *x)
{
    const Demand *demand = hunt->demand;
    Sampler *sampler = sampler_of(hunt);
    if (!sampler->scout)
        sampler->scout = scout_new(hunt, sampler->variables, sampler->expressions);
    size_t count = demand->variables.count;
    vector_copy(sampler->arguments, x, count);
    sampler->arguments[count] = arf_get_d(sampler->inputs[count].hi, ARF_RND_NEAR);
    if (!scout_run(sampler->scout, hunt, sampler->results, sampler->arguments))
        return -INFINITY;
    hunt->points_tried++;

    const double *terms = sampler->results + 1, *requirements = terms + demand->terms.count;
    for (size_t i = 0; i < demand->domain.count; i++)
        if (!(signs_of((requirements[i] > 0) - (requirements[i] < 0)) &
              demand->domain.items[i].signs))
            return -INFINITY;
    double excess =
        demand->relation == SIGNS_ZERO ? fabs(sampler->results[0]) : sampler->results[0];
    if (!isfinite(excess))
        return hunt_sample_doubles(hunt, x).excess;
    for (size_t i = 0; i < demand->terms.count; i++)
        excess = fmin(excess, -terms[i]);
    return copysign(log1p(fabs(excess)), excess);
}

bool enclose_point(Interval *point, const Hunt *hunt, const Expr *values, slong prec)
{
    for (size_t i = 0; i < hunt->demand->variables.count; i++) {
        if (expr_is_rational(values[i]))
            interval_set_fmpq(&point[i], values[i]->value,
                              prec + 4 * (slong)MIN(fmpq_height_bits(values[i]->value), 4096));
        else if (enclose_range(&point[i], hunt->dag, hunt->model->laws, values[i], prec) <
                 REGULARITY_DEFINED)
            return false;
        if (!interval_is_finite(&point[i]))
            return false;
    }
    return true;
}
