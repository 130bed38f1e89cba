#include "enclose/formulas.h"

enum { PREC = 300 };

static void sigmoid(arb_t z, const arb_t x, slong prec)
{
    arb_neg(z, x);
    arb_exp(z, z, prec);
    arb_add_ui(z, z, 1, prec);
    arb_inv(z, z, prec);
}

static void softplus(arb_t z, const arb_t x, slong prec)
{
    arb_exp(z, x, prec);
    arb_log1p(z, z, prec);
}

static void size(arb_t z, const arb_t x, slong prec)
{
    arb_set_round(z, x, prec);
    arb_abs(z, z);
}

static void bell(arb_t z, const arb_t x, slong prec)
{
    arb_sqr(z, x, prec);
    arb_neg(z, z);
    arb_exp(z, z, prec);
}

static void hill(arb_t z, const arb_t x, slong prec)
{
    arb_sqr(z, x, prec);
    arb_add_ui(z, z, 1, prec);
}

static void log_hill(arb_t z, const arb_t x, slong prec)
{
    hill(z, x, prec);
    arb_log(z, z, prec);
}

static void inverse_hill(arb_t z, const arb_t x, slong prec)
{
    hill(z, x, prec);
    arb_inv(z, z, prec);
}

static void root_of_size(arb_t z, const arb_t x, slong prec)
{
    arb_abs(z, x);
    arb_sqrt(z, z, prec);
}

static const struct {
    const char *before, *after;
    void (*value)(arb_t, const arb_t, slong);
} functions[] = {
    {"exp(", ")", arb_exp},
    {"log(", ")", arb_log},
    {"sqrt(", ")", arb_sqrt},
    {"sin(", ")", arb_sin},
    {"cos(", ")", arb_cos},
    {"tanh(", ")", arb_tanh},
    {"sinh(", ")", arb_sinh},
    {"cosh(", ")", arb_cosh},
    {"atan(", ")", arb_atan},
    {"erf(", ")", arb_hypgeom_erf},
    {"sigmoid(", ")", sigmoid},
    {"softplus(", ")", softplus},
    {"abs(", ")", size},
    {"((", ")^2)", arb_sqr},
    {"exp(-(", ")^2)", bell},
    {"log(1 + (", ")^2)", log_hill},
    {"(1/(1 + (", ")^2))", inverse_hill},
    {"sqrt(abs(", "))", root_of_size},
};

static void choice(arb_t z, const arb_t x, const arb_t y, slong prec)
{
    if (arb_is_positive(x))
        arb_set_round(z, y, prec);
    else if (arb_is_nonpositive(x))
        arb_set_si(z, -1);
    else
        arb_indeterminate(z);
}

static const struct {
    const char *before, *between, *after;
    void (*value)(arb_t, const arb_t, const arb_t, slong);
} operations[] = {
    {"(", " + ", ")", arb_add},         {"(", " - ", ")", arb_sub},
    {"(", " - ", ")", arb_sub},         {"(", "*", ")", arb_mul},
    {"(", "*", ")", arb_mul},           {"(", "*", ")", arb_mul},
    {"(", "/", ")", arb_div},           {"max(", ", ", ")", arb_max},
    {"min(", ", ", ")", arb_min},       {"norm([", ", ", "])", arb_hypot},
    {"if(", " > 0, ", ", -1)", choice},
};

static char *random_leaf(arb_t value, GRand *rng, const char *const *variables, const double *point)
{
    int count = (int)g_strv_length((char **)variables),
        index = g_rand_int_range(rng, -1, 2 * count);
    if (index >= 0) {
        arb_set_d(value, point ? point[index / 2] : 0);
        return g_strdup(variables[index / 2]);
    }
    int numerator = g_rand_int_range(rng, 1, 8);
    arb_set_si(value, numerator);
    arb_div_ui(value, value, 3, PREC);
    return g_strdup_printf("(%d/3)", numerator);
}

char *random_formula(arb_t value, GRand *rng, int depth, const char *const *variables,
                     const double *point)
{
    LOCAL_ARB(unused);
    value = value ? value : unused;
    if (depth == 0 || g_rand_int_range(rng, 0, 8) == 0)
        return random_leaf(value, rng, variables, point);
    LOCAL_ARB(x);
    g_autofree char *first = random_formula(x, rng, depth - 1, variables, point);
    char *formula;
    if (g_rand_boolean(rng)) {
        int i = g_rand_int_range(rng, 0, G_N_ELEMENTS(functions));
        functions[i].value(value, x, PREC);
        formula = g_strconcat(functions[i].before, first, functions[i].after, NULL);
    } else {
        int i = g_rand_int_range(rng, 0, G_N_ELEMENTS(operations));
        LOCAL_ARB(y);
        g_autofree char *second = random_formula(y, rng, depth - 1, variables, point);
        operations[i].value(value, x, y, PREC);
        if (!arb_is_finite(y) && operations[i].value != choice)
            arb_indeterminate(value);
        formula = g_strconcat(operations[i].before, first, operations[i].between, second,
                              operations[i].after, NULL);
    }
    if (!arb_is_finite(x))
        arb_indeterminate(value);
    return formula;
}
