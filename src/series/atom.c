/* Bounded functions of t that have no expansion, and coefficients built from them. */
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "series/expander.h"

enum { QUADRATURE_BITS = 4, ENCLOSURE_WORK = 20 };

typedef struct {
    Interval range;
    Deferred deferred;
    bool pending; /* `range` is only what is known without the mean */
} Atom;

void atom_free(void *data)
{
    Atom *atom = data;
    interval_clear(&atom->range);
    if (atom->deferred.box)
        interval_vec_free(atom->deferred.box, atom->deferred.inputs.count);
    g_free(atom);
}

static Atom *declare(Expander *expander, Expr symbol)
{
    Atom *atom = g_new0(Atom, 1);
    interval_init(&atom->range);
    g_hash_table_insert(expander->atoms, (void *)symbol, atom);
    return atom;
}

static Expr fresh_symbol(Expander *expander)
{
    return expr_variable(expander->dag, ROLE_SYMBOL, g_hash_table_size(expander->atoms), "O(1)",
                         SIGNS_ANY);
}

void expander_assume(Expander *expander, Expr symbol, const Interval *range)
{
    interval_set(&declare(expander, symbol)->range, range);
}

Expr atom_new(Expander *expander, const Interval *range)
{
    Expr symbol = fresh_symbol(expander);
    expander_assume(expander, symbol, range);
    return symbol;
}

Expr atom_between(Expander *expander, slong lo, slong hi)
{
    LOCAL_INTERVAL(range);
    arf_set_si(range.lo, lo);
    arf_set_si(range.hi, hi);
    return atom_new(expander, &range);
}

bool has_deferred_atom(Expander *expander, Expr e)
{
    if (expander->laws.count == 0 || !expr_has(e, HAS_SYMBOL))
        return false;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        const Atom *atom = g_hash_table_lookup(expander->atoms, nodes->pdata[i]);
        if (atom && atom->deferred.mean)
            return true;
    }
    return false;
}

static void enclose_on(Interval *range, Expander *expander, Expr e, ExprList inputs,
                       const Interval *box)
{
    expander_spend(expander, ENCLOSURE_WORK);
    g_autoptr(Encloser) encloser =
        encloser_new(expander->dag, expander->laws, inputs, (ExprList){&e, 1});
    encloser_set_deadline(encloser, expander->deadline);
    encloser_set_accuracy(encloser, QUADRATURE_BITS);
    if (encloser_run(encloser, range, box, RANGE_PRECISION) == REGULARITY_NOWHERE)
        interval_set_entire(range);
}

Expr atom_deferred(Expander *expander, Deferred deferred)
{
    Expr symbol = fresh_symbol(expander);
    Atom *atom = declare(expander, symbol);
    atom->deferred = deferred;
    atom->pending = true;
    interval_set_entire(&atom->range);
    return symbol;
}

static void bound_by_part(Expander *expander, Atom *atom)
{
    Deferred *deferred = &atom->deferred;
    enclose_on(&atom->range, expander, deferred->part, deferred->inputs, deferred->box);
    if (deferred->mean->signs & SIGNS_POSITIVE)
        arf_pos_inf(atom->range.hi);
    else
        arf_neg_inf(atom->range.lo);
    deferred->part = NULL;
}

/* With `roughly`, no whole mean is enclosed for it. */
static void atom_range(Interval *range, Expander *expander, Expr symbol, bool roughly)
{
    Atom *atom = g_hash_table_lookup(expander->atoms, symbol);
    if (!atom) {
        interval_set_entire(range);
        return;
    }
    Deferred *deferred = &atom->deferred;
    if (atom->pending && deferred->part)
        bound_by_part(expander, atom);
    if (atom->pending && !roughly && deferred->work < QUESTION_WORK / 2 &&
        expander_spend(expander, deferred->work)) {
        enclose_on(&atom->range, expander, deferred->mean, deferred->inputs, deferred->box);
        atom->pending = false;
    }
    interval_set(range, &atom->range);
}

static Expr drop_vanishing(ExprMap *map, Expr node, void *context)
{
    (void)map;
    Expander *expander = context;
    if (!expr_has(node, HAS_SYMBOL))
        return node;
    const Atom *atom = g_hash_table_lookup(expander->atoms, node);
    if (!atom)
        return NULL;
    return !atom->deferred.mean && interval_signs(&atom->range) == SIGNS_ZERO ? expander->zero
                                                                              : node;
}

Expr coefficient_without_vanishing(Expander *expander, Expr coefficient)
{
    if (!expr_has(coefficient, HAS_SYMBOL))
        return coefficient;
    g_autoptr(ExprMap) map = expr_map_new(expander->dag, drop_vanishing, expander);
    return expr_map_apply(map, coefficient);
}

static void enclose_coefficient(Interval *range, Expander *expander, Expr coefficient, bool roughly)
{
    ExprList atoms = expr_free_variables(expander->dag, (ExprList){&coefficient, 1});
    Interval *box = interval_vec_new(atoms.count);
    for (size_t i = 0; i < atoms.count; i++)
        atom_range(&box[i], expander, atoms.items[i], roughly);
    enclose_on(range, expander, coefficient, atoms, box);
    interval_vec_free(box, atoms.count);
}

void coefficient_range(Interval *range, Expander *expander, Expr coefficient)
{
    enclose_coefficient(range, expander, coefficient, false);
}

static const void *compute_signs(Expander *expander, Expr coefficient)
{
    Signs *signs = EXPANDER_NEW(expander, Signs, 1);
    if (expr_has(coefficient, HAS_SYMBOL)) {
        LOCAL_INTERVAL(range);
        enclose_coefficient(&range, expander, coefficient, true);
        if (interval_signs(&range) & SIGNS_ZERO && has_deferred_atom(expander, coefficient))
            coefficient_range(&range, expander, coefficient);
        *signs = interval_signs(&range);
    } else {
        expander_spend(expander, ENCLOSURE_WORK);
        *signs = enclose_signs(expander->dag, expander->laws, coefficient);
    }
    return signs;
}

Signs coefficient_signs(Expander *expander, Expr coefficient)
{
    if (expr_is_rational(coefficient))
        return signs_of(fmpq_sgn(coefficient->value));
    if (expr_is_valid(coefficient) && !expr_has(coefficient, HAS_SYMBOL) &&
        (coefficient->signs == SIGNS_POSITIVE || coefficient->signs == SIGNS_NEGATIVE))
        return coefficient->signs;
    const Signs *signs = expander_recall(expander, MEMO_SIGNS, coefficient, compute_signs);
    return signs ? *signs : SIGNS_ANY;
}
