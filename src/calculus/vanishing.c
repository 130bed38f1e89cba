/* Proofs that an expression is zero, by splitting cases and solving the equations that arise. */
#include "algebra/normal.h"
#include "calculus/pieces.h"
#include "calculus/zeros.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { CASES_LIMIT = 200, FACTOR_NODES_LIMIT = 60, CARRIED_FACTS_LIMIT = 32 };
enum { PROBE_NODES = 100 };

typedef struct Equation {
    Expr value;
    const struct Equation *next;
} Equation;

/* Is `value` zero where the equations and assumptions hold? */
typedef struct {
    Expr value;
    const Equation *equations;
    const Assumption *known;
} Question;

typedef struct {
    Calculus *calculus;
    int work;
} Prover;

static bool vanishes(Prover *prover, Question question);

static Question with_equation(Dag *dag, Question question, Expr value)
{
    Equation *equation = DAG_NEW(dag, Equation, 1);
    *equation = (Equation){value, question.equations};
    question.equations = equation;
    return question;
}

static bool vanishes_by_cases(Prover *prover, Question question, Expr test, Expr equation)
{
    Calculus *calculus = prover->calculus;
    Dag *dag = calculus->dag;
    Signs possible = signs_given(calculus, question.known, test);
    for (Signs sign = SIGNS_NEGATIVE; sign <= SIGNS_POSITIVE; sign <<= 1) {
        if (!(possible & sign))
            continue;
        Question part = question;
        part.value = pieces_take(dag, question.value, test, sign);
        if (equation)
            part = with_equation(dag, part, pieces_take(dag, equation, test, sign));
        if (sign == SIGNS_ZERO)
            part = with_equation(dag, part, test);
        else
            part.known = assume(calculus, part.known, test, sign);
        if (!vanishes(prover, part))
            return false;
    }
    return true;
}

static bool vanishes_after_replacing(Prover *prover, Question question, Expr from, Expr to)
{
    Calculus *calculus = prover->calculus;
    Dag *dag = calculus->dag;
    Question replaced = {expr_replace(dag, question.value, from, to), NULL, NULL};
    for (const Equation *equation = question.equations; equation; equation = equation->next)
        replaced = with_equation(dag, replaced, expr_replace(dag, equation->value, from, to));
    unsigned count = 0;
    for (const Assumption *fact = question.known; fact && count++ < CARRIED_FACTS_LIMIT;
         fact = fact->next) {
        Expr value = expr_replace(dag, fact->value, from, to);
        if (!(signs_given(calculus, replaced.known, value) & fact->signs))
            return true;
        replaced.known = assume(calculus, replaced.known, value, fact->signs);
    }
    if (from->kind == EXPR_NORM) {
        Expr squares = expr_sub(dag, expr_power_si(dag, from, 2), expr_power_si(dag, to, 2));
        replaced = with_equation(dag, replaced, squares);
    }
    return vanishes(prover, replaced);
}

/* A variable that occurs in no other term is best, as replacing it uses the whole equation. */
static size_t term_to_solve_for(ExprParts terms)
{
    size_t best = 0;
    for (size_t i = 0; i < terms.count; i++) {
        bool alone = terms.items[i]->kind == EXPR_VARIABLE;
        for (size_t j = 0; alone && j < terms.count; j++)
            alone = j == i || !expr_depends_on(terms.items[j], terms.items[i]);
        if (alone)
            return i;
        if (terms.items[i]->depth >= terms.items[best]->depth &&
            expr_has(terms.items[i], HAS_VARIABLE))
            best = i;
    }
    return best;
}

static bool vanishes_by_solving(Prover *prover, Question question, Expr equation)
{
    Dag *dag = prover->calculus->dag;
    ExprParts terms = expr_terms(dag, equation);
    size_t i = term_to_solve_for(terms);
    Expr term = terms.items[i];
    Expr solution =
        expr_sub(dag, term, expr_div(dag, equation, expr_rational(dag, terms.weights + i)));
    if (expr_is_application(term, PRIMITIVE(EXP)) && solution->signs == SIGNS_POSITIVE)
        return vanishes(prover,
                        with_equation(dag, question,
                                      expr_sub(dag, term->operands[0], expr_log(dag, solution))));
    return vanishes_after_replacing(prover, question, term, solution);
}

static bool is_multiple(Dag *dag, Expr e, Expr equation)
{
    g_autoptr(Fractions) both = fractions_new(dag, EXPR_LIST(dag, e, equation), ATOMS_ELEMENTARY);
    if (!both || fmpq_mpoly_is_zero(both->numerators + 1, both->context))
        return false;
    fmpq_mpoly_t quotient;
    fmpq_mpoly_init(quotient, both->context);
    bool divides =
        fmpq_mpoly_divides(quotient, both->numerators, both->numerators + 1, both->context);
    fmpq_mpoly_clear(quotient, both->context);
    return divides;
}

/* Whether `e` is zero only if each of its operands is. */
static bool needs_every_operand(Expr e)
{
    if (e->kind == EXPR_APPLY)
        return !((e->primitive->signs[0] | e->primitive->signs[2]) & SIGNS_ZERO);
    if (e->kind != EXPR_SUM || !fmpq_is_zero(e->value))
        return e->kind == EXPR_NORM;
    return e->count == 1 || signs_keep_a_side(e->signs);
}

static bool vanishes_on(Prover *prover, Question question, Expr equation)
{
    Dag *dag = prover->calculus->dag;
    if (!expr_is_valid(equation) || expr_is_zero(equation))
        return vanishes(prover, question);
    if (holds_given(prover->calculus, question.known, equation, SIGNS_NONZERO))
        return true;
    if (!expr_has(equation, HAS_VARIABLE))
        return vanishes(prover, question);
    if (needs_every_operand(equation)) {
        for (size_t i = 0; i < equation->count; i++)
            question = with_equation(dag, question, equation->operands[i]);
        return vanishes(prover, question);
    }
    if (equation->kind == EXPR_PRODUCT) {
        for (size_t i = 0; i < equation->count; i++) {
            if (fmpq_sgn(equation->weights + i) > 0 &&
                !vanishes(prover, with_equation(dag, question, equation->operands[i])))
                return false;
        }
        return true;
    }
    ExprList tests = pieces_tests(dag, equation);
    if (tests.count > 0)
        return vanishes_by_cases(prover, question, tests.items[0], equation);
    if (equation->depth > 1 && is_small(equation, FACTOR_NODES_LIMIT)) {
        ExprParts factors = expr_factors(dag, factored_if_cheap(dag, equation));
        if (factors.count > 1 || (factors.count == 1 && fmpq_cmp_si(factors.weights, 1) > 0))
            return vanishes_on(prover, question,
                               expr_product(dag, factors.items, factors.weights, factors.count));
    }
    return vanishes_by_solving(prover, question, equation) ||
           (equation->depth > 1 && is_multiple(dag, question.value, equation));
}

/* A reason to give up before any algebra. */
static bool is_large_and_nonzero(Calculus *calculus, Expr e)
{
    return !is_small(e, PROBE_NODES) && !expr_has(e, HAS_EXPECT) &&
           is_nonzero_at_a_probe(calculus, e, expr_free_variables(calculus->dag, (ExprList){&e, 1}),
                                 1);
}

static bool vanishes(Prover *prover, Question question)
{
    Dag *dag = prover->calculus->dag;
    if (expr_is_zero(question.value))
        return true;
    if (--prover->work < 0 || question.value->kind == EXPR_FAILED)
        return false;
    if (question.equations) {
        Expr equation = question.equations->value;
        question.equations = question.equations->next;
        return vanishes_on(prover, question, equation);
    }
    if (!expr_is_valid(question.value) || is_large_and_nonzero(prover->calculus, question.value))
        return false;
    if (algebra_is_zero(dag, question.value))
        return true;
    ExprList tests = pieces_tests(dag, question.value);
    return tests.count > 0 && vanishes_by_cases(prover, question, tests.items[0], NULL);
}

bool pieces_is_zero(Calculus *calculus, const Assumption *known, Expr e)
{
    return vanishes(&(Prover){calculus, CASES_LIMIT}, (Question){e, NULL, known});
}

bool pieces_vanishes_on(Calculus *calculus, const Assumption *known, Expr e, Expr test)
{
    Question question = with_equation(calculus->dag, (Question){e, NULL, known}, test);
    return vanishes(&(Prover){calculus, CASES_LIMIT}, question);
}
