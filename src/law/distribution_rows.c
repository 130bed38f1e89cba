/* The rows of law/distribution.h. In each function, `a` are the arguments in the row's order. */
#include "expr/primitive.h"
#include "law/distribution.h"

static Expr one_minus(Dag *dag, Expr x) { return expr_sub(dag, expr_integer(dag, 1), x); }
static Expr plus(Dag *dag, Expr x, slong n) { return expr_add(dag, x, expr_integer(dag, n)); }
static Expr half(Dag *dag, Expr x) { return expr_mul(dag, expr_fraction(dag, 1, 2), x); }
static Expr square(Dag *dag, Expr x) { return expr_power_si(dag, x, 2); }
static Expr inverse(Dag *dag, Expr x) { return expr_power_si(dag, x, -1); }
static Expr exp_product(Dag *dag, Expr x, Expr y) { return expr_exp(dag, expr_mul(dag, x, y)); }

static Expr gamma_of(Dag *dag, Expr x) { return expr_apply(dag, PRIMITIVE(GAMMA), x); }
static Expr factorial_of(Dag *dag, Expr x) { return gamma_of(dag, plus(dag, x, 1)); }

static Expr first_argument(Dag *dag, const Expr *a)
{
    (void)dag;
    return a[0];
}

static Expr second_argument(Dag *dag, const Expr *a)
{
    (void)dag;
    return a[1];
}

static Support whole_line(Dag *dag, const Expr *a)
{
    (void)dag, (void)a;
    return (Support){NULL, NULL};
}

static Support half_line(Dag *dag, const Expr *a)
{
    (void)a;
    return (Support){expr_integer(dag, 0), NULL};
}

static StandardForm location_and_scale(Dag *dag, const Expr *a)
{
    return (StandardForm){a[0], a[1], {expr_integer(dag, 0), expr_integer(dag, 1)}};
}

static Support binomial_support(Dag *dag, const Expr *a)
{
    return (Support){expr_integer(dag, 0), a[0]};
}

static Expr binomial_mass(Dag *dag, const Expr *a, Expr z)
{
    Expr rest = expr_sub(dag, a[0], z);
    Expr ways = expr_div(dag, factorial_of(dag, a[0]),
                         expr_mul(dag, factorial_of(dag, z), factorial_of(dag, rest)));
    return expr_mul(dag, expr_mul(dag, ways, expr_pow(dag, a[1], z)),
                    expr_pow(dag, one_minus(dag, a[1]), rest));
}

static Expr binomial_generating(Dag *dag, const Expr *a, Expr t)
{
    Expr trial = expr_add(dag, one_minus(dag, a[1]), expr_mul(dag, a[1], expr_exp(dag, t)));
    return expr_is_rational(a[0]) ? expr_pow(dag, trial, a[0])
                                  : exp_product(dag, a[0], expr_log(dag, trial));
}

static Support bernoulli_support(Dag *dag, const Expr *a)
{
    (void)a;
    return (Support){expr_integer(dag, 0), expr_integer(dag, 1)};
}

static Expr bernoulli_mass(Dag *dag, const Expr *a, Expr z)
{
    return binomial_mass(dag, (Expr[]){expr_integer(dag, 1), a[0]}, z);
}

static Expr bernoulli_generating(Dag *dag, const Expr *a, Expr t)
{
    return binomial_generating(dag, (Expr[]){expr_integer(dag, 1), a[0]}, t);
}

static Support rademacher_support(Dag *dag, const Expr *a)
{
    (void)a;
    return (Support){expr_integer(dag, -1), expr_integer(dag, 1)};
}

static Expr rademacher_mass(Dag *dag, const Expr *a, Expr z)
{
    (void)a;
    return half(dag, square(dag, z));
}

static Expr rademacher_generating(Dag *dag, const Expr *a, Expr t)
{
    (void)a;
    return expr_apply(dag, PRIMITIVE(COSH), t);
}

static Expr poisson_mass(Dag *dag, const Expr *a, Expr z)
{
    Expr top = expr_mul(dag, expr_exp(dag, expr_neg(dag, a[0])), expr_pow(dag, a[0], z));
    return expr_div(dag, top, factorial_of(dag, z));
}

static Expr poisson_generating(Dag *dag, const Expr *a, Expr t)
{
    return exp_product(dag, a[0], plus(dag, expr_exp(dag, t), -1));
}

static Expr geometric_mass(Dag *dag, const Expr *a, Expr z)
{
    return expr_mul(dag, a[0], expr_pow(dag, one_minus(dag, a[0]), z));
}

static Expr geometric_index(Dag *dag, const Expr *a)
{
    return expr_neg(dag, expr_log(dag, one_minus(dag, a[0])));
}

static Expr geometric_generating(Dag *dag, const Expr *a, Expr t)
{
    return expr_div(dag, a[0],
                    one_minus(dag, expr_mul(dag, one_minus(dag, a[0]), expr_exp(dag, t))));
}

static Support uniform_support(Dag *dag, const Expr *a)
{
    (void)dag;
    return (Support){a[0], a[1]};
}

static Expr uniform_density(Dag *dag, const Expr *a, Expr z)
{
    (void)z;
    return inverse(dag, expr_sub(dag, a[1], a[0]));
}

static StandardForm uniform_standard(Dag *dag, const Expr *a)
{
    return location_and_scale(dag, (Expr[]){a[0], expr_sub(dag, a[1], a[0])});
}

static Expr uniform_generating(Dag *dag, const Expr *a, Expr t)
{
    return expr_div(dag, expr_sub(dag, exp_product(dag, t, a[1]), exp_product(dag, t, a[0])),
                    expr_mul(dag, t, expr_sub(dag, a[1], a[0])));
}

/* (b^(k+1) - a^(k+1)) / ((k + 1) (b - a)), with the division carried out. */
static Expr uniform_moment(Dag *dag, const Expr *a, ulong order)
{
    g_autofree Expr *terms = g_new(Expr, order + 1);
    for (ulong i = 0; i <= order; i++)
        terms[i] = expr_mul(dag, expr_power_si(dag, a[0], (slong)i),
                            expr_power_si(dag, a[1], (slong)(order - i)));
    return expr_mul(dag, expr_fraction(dag, 1, order + 1), expr_sum(dag, terms, NULL, order + 1));
}

static Expr normal_index(Dag *dag, const Expr *a)
{
    return half(dag, expr_power_si(dag, a[1], -2));
}

static Expr normal_density(Dag *dag, const Expr *a, Expr z)
{
    Expr bell =
        exp_product(dag, expr_neg(dag, normal_index(dag, a)), square(dag, expr_sub(dag, z, a[0])));
    Expr root = expr_sqrt(dag, expr_mul(dag, expr_integer(dag, 2), expr_pi(dag)));
    return expr_div(dag, bell, expr_mul(dag, a[1], root));
}

static Expr normal_generating(Dag *dag, const Expr *a, Expr t)
{
    return expr_exp(
        dag, expr_add(dag, expr_mul(dag, a[0], t), half(dag, square(dag, expr_mul(dag, a[1], t)))));
}

/* E |U|^q = 2^(q/2) gamma((q + 1)/2) / sqrt(pi) for a standard normal U. */
static Expr normal_absolute(Dag *dag, const Expr *a, Expr q)
{
    Expr scale = expr_mul(dag, a[1], expr_sqrt(dag, expr_integer(dag, 2)));
    return expr_div(
        dag, expr_mul(dag, expr_pow(dag, scale, q), gamma_of(dag, half(dag, plus(dag, q, 1)))),
        expr_sqrt(dag, expr_pi(dag)));
}

static Expr laplace_absolute(Dag *dag, const Expr *a, Expr q)
{
    return expr_mul(dag, expr_pow(dag, a[1], q), factorial_of(dag, q));
}

static Expr laplace_index(Dag *dag, const Expr *a) { return inverse(dag, a[1]); }

static Expr laplace_density(Dag *dag, const Expr *a, Expr z)
{
    Expr rate = laplace_index(dag, a);
    Expr decay = exp_product(dag, expr_neg(dag, rate), expr_abs(dag, expr_sub(dag, z, a[0])));
    return half(dag, expr_mul(dag, rate, decay));
}

static Expr laplace_generating(Dag *dag, const Expr *a, Expr t)
{
    return expr_div(dag, exp_product(dag, a[0], t),
                    one_minus(dag, square(dag, expr_mul(dag, a[1], t))));
}

static Expr gamma_density(Dag *dag, const Expr *a, Expr z)
{
    Expr constant = expr_div(dag, expr_pow(dag, a[1], a[0]), gamma_of(dag, a[0]));
    return expr_mul(dag, expr_mul(dag, constant, expr_pow(dag, z, plus(dag, a[0], -1))),
                    exp_product(dag, expr_neg(dag, a[1]), z));
}

static StandardForm gamma_standard(Dag *dag, const Expr *a)
{
    return (StandardForm){expr_integer(dag, 0), inverse(dag, a[1]), {a[0], expr_integer(dag, 1)}};
}

static Expr gamma_generating(Dag *dag, const Expr *a, Expr t)
{
    return expr_mul(dag, expr_pow(dag, a[1], a[0]),
                    expr_pow(dag, expr_sub(dag, a[1], t), expr_neg(dag, a[0])));
}

static Expr gamma_moment(Dag *dag, const Expr *a, ulong order)
{
    Expr moment = expr_power_si(dag, a[1], -(slong)order);
    for (ulong i = 0; i < order; i++)
        moment = expr_mul(dag, moment, plus(dag, a[0], (slong)i));
    return moment;
}

static Expr gamma_absolute(Dag *dag, const Expr *a, Expr q)
{
    return expr_div(dag, gamma_of(dag, expr_add(dag, a[0], q)),
                    expr_mul(dag, gamma_of(dag, a[0]), expr_pow(dag, a[1], q)));
}

static Expr exponential_absolute(Dag *dag, const Expr *a, Expr q)
{
    return gamma_absolute(dag, (Expr[]){expr_integer(dag, 1), a[0]}, q);
}

static Expr exponential_density(Dag *dag, const Expr *a, Expr z)
{
    return gamma_density(dag, (Expr[]){expr_integer(dag, 1), a[0]}, z);
}

static StandardForm exponential_standard(Dag *dag, const Expr *a)
{
    return gamma_standard(dag, (Expr[]){expr_integer(dag, 1), a[0]});
}

static Expr exponential_generating(Dag *dag, const Expr *a, Expr t)
{
    return gamma_generating(dag, (Expr[]){expr_integer(dag, 1), a[0]}, t);
}

static Expr exponential_moment(Dag *dag, const Expr *a, ulong order)
{
    return gamma_moment(dag, (Expr[]){expr_integer(dag, 1), a[0]}, order);
}

static Expr student_density(Dag *dag, const Expr *a, Expr z)
{
    Expr exponent = half(dag, plus(dag, a[0], 1));
    Expr bottom = expr_mul(dag, expr_sqrt(dag, expr_mul(dag, a[0], expr_pi(dag))),
                           gamma_of(dag, half(dag, a[0])));
    Expr base = plus(dag, expr_div(dag, square(dag, z), a[0]), 1);
    return expr_mul(dag, expr_div(dag, gamma_of(dag, exponent), bottom),
                    expr_pow(dag, base, expr_neg(dag, exponent)));
}

static StandardForm student_standard(Dag *dag, const Expr *a)
{
    return (StandardForm){expr_integer(dag, 0), expr_integer(dag, 1), {a[0], NULL}};
}

/* E Z^(2m) is the product of df (2i - 1) / (df - 2i) over i = 1..m. */
static Expr student_moment(Dag *dag, const Expr *a, ulong order)
{
    Expr moment = expr_integer(dag, order % 2 == 0);
    for (slong i = 2; order % 2 == 0 && i <= (slong)order; i += 2) {
        Expr top = expr_mul(dag, expr_integer(dag, i - 1), a[0]);
        moment = expr_mul(dag, moment, expr_div(dag, top, plus(dag, a[0], -i)));
    }
    return moment;
}

/* Z is a standard normal over the root of an independent gamma(df/2, df/2). */
static Expr student_absolute(Dag *dag, const Expr *a, Expr q)
{
    Expr unit[] = {expr_integer(dag, 0), expr_integer(dag, 1)};
    Expr mixing[] = {half(dag, a[0]), half(dag, a[0])};
    return expr_mul(dag, normal_absolute(dag, unit, q),
                    gamma_absolute(dag, mixing, expr_neg(dag, half(dag, q))));
}

static Support pareto_support(Dag *dag, const Expr *a)
{
    (void)dag;
    return (Support){a[0], NULL};
}

static Expr pareto_density(Dag *dag, const Expr *a, Expr z)
{
    return expr_mul(dag, expr_mul(dag, a[1], expr_pow(dag, a[0], a[1])),
                    expr_pow(dag, z, plus(dag, expr_neg(dag, a[1]), -1)));
}

static StandardForm pareto_standard(Dag *dag, const Expr *a)
{
    return (StandardForm){expr_integer(dag, 0), a[0], {expr_integer(dag, 1), a[1]}};
}

static Expr pareto_absolute(Dag *dag, const Expr *a, Expr q)
{
    return expr_div(dag, expr_mul(dag, a[1], expr_pow(dag, a[0], q)), expr_sub(dag, a[1], q));
}

static Expr pareto_moment(Dag *dag, const Expr *a, ulong order)
{
    return pareto_absolute(dag, a, expr_integer(dag, (slong)order));
}

const Distribution distributions[DISTRIBUTION_COUNT] = {
    [DISTRIBUTION_BERNOULLI] =
        {
            .name = "bernoulli",
            .arity = 1,
            .arguments = {{"p", ARGUMENT_PROBABILITY}},
            .discrete = true,
            .tail = TAIL_BOUNDED,
            .support = bernoulli_support,
            .density = bernoulli_mass,
            .generating = bernoulli_generating,
        },
    [DISTRIBUTION_RADEMACHER] =
        {
            .name = "rademacher",
            .discrete = true,
            .tail = TAIL_BOUNDED,
            .support = rademacher_support,
            .density = rademacher_mass,
            .generating = rademacher_generating,
        },
    [DISTRIBUTION_BINOMIAL] =
        {
            .name = "binomial",
            .arity = 2,
            .arguments = {{"n", ARGUMENT_COUNT}, {"p", ARGUMENT_PROBABILITY}},
            .discrete = true,
            .tail = TAIL_BOUNDED,
            .support = binomial_support,
            .density = binomial_mass,
            .generating = binomial_generating,
        },
    [DISTRIBUTION_POISSON] =
        {
            .name = "poisson",
            .arity = 1,
            .arguments = {{"mean", ARGUMENT_NONNEGATIVE}},
            .discrete = true,
            .tail = TAIL_FACTORIAL,
            .support = half_line,
            .density = poisson_mass,
            .generating = poisson_generating,
        },
    [DISTRIBUTION_GEOMETRIC] =
        {
            .name = "geometric",
            .arity = 1,
            .arguments = {{"p", ARGUMENT_SUCCESS}},
            .discrete = true,
            .tail = TAIL_EXPONENTIAL,
            .support = half_line,
            .density = geometric_mass,
            .tail_index = geometric_index,
            .generating = geometric_generating,
        },
    [DISTRIBUTION_UNIFORM] =
        {
            .name = "uniform",
            .arity = 2,
            .arguments = {{"a", ARGUMENT_REAL}, {"b", ARGUMENT_UPPER_END}},
            .tail = TAIL_BOUNDED,
            .support = uniform_support,
            .density = uniform_density,
            .standard = uniform_standard,
            .generating = uniform_generating,
            .moment = uniform_moment,
        },
    [DISTRIBUTION_NORMAL] =
        {
            .name = "normal",
            .arity = 2,
            .arguments = {{"mean", ARGUMENT_REAL}, {"sd", ARGUMENT_POSITIVE}},
            .tail = TAIL_GAUSSIAN,
            .support = whole_line,
            .density = normal_density,
            .tail_index = normal_index,
            .standard = location_and_scale,
            .generating = normal_generating,
            .absolute_moment = normal_absolute,
        },
    [DISTRIBUTION_LAPLACE] =
        {
            .name = "laplace",
            .arity = 2,
            .arguments = {{"mean", ARGUMENT_REAL}, {"scale", ARGUMENT_POSITIVE}},
            .tail = TAIL_EXPONENTIAL,
            .support = whole_line,
            .density = laplace_density,
            .tail_index = laplace_index,
            .standard = location_and_scale,
            .generating = laplace_generating,
            .absolute_moment = laplace_absolute,
        },
    [DISTRIBUTION_EXPONENTIAL] =
        {
            .name = "exponential",
            .arity = 1,
            .arguments = {{"rate", ARGUMENT_POSITIVE}},
            .tail = TAIL_EXPONENTIAL,
            .support = half_line,
            .density = exponential_density,
            .tail_index = first_argument,
            .standard = exponential_standard,
            .generating = exponential_generating,
            .moment = exponential_moment,
            .absolute_moment = exponential_absolute,
        },
    [DISTRIBUTION_GAMMA] =
        {
            .name = "gamma",
            .arity = 2,
            .arguments = {{"shape", ARGUMENT_POSITIVE}, {"rate", ARGUMENT_POSITIVE}},
            .tail = TAIL_EXPONENTIAL,
            .support = half_line,
            .density = gamma_density,
            .tail_index = second_argument,
            .standard = gamma_standard,
            .generating = gamma_generating,
            .moment = gamma_moment,
            .absolute_moment = gamma_absolute,
        },
    [DISTRIBUTION_STUDENT] =
        {
            .name = "student",
            .arity = 1,
            .arguments = {{"df", ARGUMENT_POSITIVE}},
            .tail = TAIL_POWER,
            .support = whole_line,
            .density = student_density,
            .tail_index = first_argument,
            .standard = student_standard,
            .moment = student_moment,
            .absolute_moment = student_absolute,
        },
    [DISTRIBUTION_PARETO] =
        {
            .name = "pareto",
            .arity = 2,
            .arguments = {{"scale", ARGUMENT_POSITIVE}, {"shape", ARGUMENT_POSITIVE}},
            .tail = TAIL_POWER,
            .support = pareto_support,
            .density = pareto_density,
            .tail_index = second_argument,
            .standard = pareto_standard,
            .moment = pareto_moment,
            .absolute_moment = pareto_absolute,
        },
};
