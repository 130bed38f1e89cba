#include "proof/domination/comparison_store.h"

#include "algebra/simplex.h"
#include "proof/domination/constant.h"

/* Costs in the linear program: growth in the gauge comes first, then noise, then the constant. */
enum { DEGREE_COST = 1 << 24, NOISE_COST = 1 << 12, BIT_COST = 4 };

enum { ATOM_WORK = 2, TABLEAU_WORK = 4, TABLEAU_CELLS_PER_UNIT = 16 };

Comparisons *comparisons_new(Cell *cell)
{
    Comparisons *comparisons = g_new(Comparisons, 1);
    *comparisons = (Comparisons){
        cell, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    return comparisons;
}

void comparisons_free(Comparisons *comparisons)
{
    g_hash_table_unref(comparisons->by_atom);
    g_hash_table_unref(comparisons->described);
    g_ptr_array_unref(comparisons->positive_means);
    g_free(comparisons);
}

ExprList comparisons_positive_means(const Comparisons *comparisons)
{
    return expr_list_of(cell_scope(comparisons->cell)->dag, comparisons->positive_means);
}

/* NULL if it says nothing. */
static const Comparison *comparison_new(Dag *dag, Monomial small, Monomial large, Majorant bound)
{
    Monomial ratio = monomial_divide(dag, small, large);
    Expr inverse = constant_power(dag, ratio.least, expr_integer(dag, -1), ROUND_UP);
    bound = majorant_scale(dag, inverse, bound);
    if (ratio.count == 0 || !majorant_exists(bound))
        return NULL;
    Comparison *comparison = DAG_NEW(dag, Comparison, 1);
    *comparison = (Comparison){ratio, small, large, bound};
    return comparison;
}

void comparisons_add(Comparisons *comparisons, Expr small, Expr large, Majorant bound)
{
    Cell *cell = comparisons->cell;
    if (!majorant_exists(bound) || !cell_defines(cell, small) || !cell_defines(cell, large))
        return;
    const Comparison *comparison = comparison_new(cell_scope(cell)->dag, monomial_of(cell, small),
                                                  monomial_of(cell, large), bound);
    for (size_t i = 0; comparison && i < comparison->ratio.count; i++) {
        Expr atom = comparison->ratio.factors[i].atom;
        GPtrArray *list = g_hash_table_lookup(comparisons->by_atom, atom);
        if (!list) {
            list = g_ptr_array_new();
            g_hash_table_insert(comparisons->by_atom, (gpointer)atom, list);
        }
        g_ptr_array_add(list, (gpointer)comparison);
    }
}

/* The comparisons that can take part in bounding one monomial, and the atoms in them. */
typedef struct {
    const Sources *sources;
    Dag *dag;
    Cell *cell;
    GPtrArray *columns;
    GHashTable *chosen;   /* the columns, as a set */
    GHashTable *rows;     /* atom -> its row + 1 */
    GHashTable *asked[2]; /* the atoms whose lower, and upper, bounds are among the columns */
    GHashTable *nonzero;  /* atoms that are not 0 where the monomial is not */
} Program;

/* 1 if a bound on the factor takes an upper bound on its atom, and 0 if a lower one. */
static int side_of(const Factor *factor) { return fmpq_sgn(factor->exponent->value) > 0; }

static void ask_for(Program *program, Expr atom, int side);

static void add_row(Program *program, Expr atom)
{
    if (!g_hash_table_contains(program->rows, atom))
        g_hash_table_insert(program->rows, (gpointer)atom,
                            GUINT_TO_POINTER(g_hash_table_size(program->rows) + 1));
}

/* The other factors of a column must be cancelled, by bounds from their other side. */
static void add_column(Program *program, const Comparison *column, Expr for_atom)
{
    if (!g_hash_table_add(program->chosen, (gpointer)column))
        return;
    g_ptr_array_add(program->columns, (gpointer)column);
    for (size_t i = 0; i < column->ratio.count; i++) {
        const Factor *factor = &column->ratio.factors[i];
        if (factor->atom != for_atom)
            ask_for(program, factor->atom, !side_of(factor));
    }
}

static void add_columns_from(Program *program, const Comparisons *store, Expr atom, int side)
{
    const GPtrArray *list = g_hash_table_lookup(store->by_atom, atom);
    for (guint i = 0; list && i < list->len; i++) {
        const Comparison *comparison = list->pdata[i];
        for (size_t j = 0; j < comparison->ratio.count; j++) {
            const Factor *factor = &comparison->ratio.factors[j];
            if (factor->atom == atom && side_of(factor) == side)
                add_column(program, comparison, atom);
        }
    }
}

static void ask_for(Program *program, Expr atom, int side)
{
    const Sources *sources = program->sources;
    add_row(program, atom);
    if (!g_hash_table_add(program->asked[side], (gpointer)atom) ||
        !budget_spend(sources->budget, ATOM_WORK))
        return;
    comparisons_describe(sources->general, atom);
    add_columns_from(program, sources->learned, atom, side);
    add_columns_from(program, sources->general, atom, side);

    Majorant bound =
        side && sources->atom_bound ? sources->atom_bound(sources->context, atom) : (Majorant){0};
    if (majorant_exists(bound)) {
        Expr one = expr_integer(program->dag, 1);
        Factor *factor = DAG_NEW(program->dag, Factor, 1);
        *factor = (Factor){atom, one};
        add_column(program,
                   comparison_new(program->dag, (Monomial){factor, 1, one, one},
                                  (Monomial){NULL, 0, one, one}, bound),
                   atom);
    }
}

static bool is_nonzero(const Program *program, Monomial monomial)
{
    for (size_t i = 0; i < monomial.count; i++) {
        const Factor *factor = &monomial.factors[i];
        if (side_of(factor) && !g_hash_table_contains(program->nonzero, factor->atom) &&
            !cell_has_signs(program->cell, factor->atom, SIGNS_NONZERO))
            return false;
    }
    return true;
}

static void mark_nonzero(Program *program, Monomial monomial)
{
    for (size_t i = 0; i < monomial.count; i++)
        g_hash_table_add(program->nonzero, (gpointer)monomial.factors[i].atom);
}

/* Where the target is 0 there is nothing to prove. Elsewhere some atoms are known not to be 0, and
 * only a comparison that divides by none but those may be used. */
static void spread_nonzero(Program *program, Monomial target)
{
    mark_nonzero(program, target);
    for (guint before = 0; before != g_hash_table_size(program->nonzero);) {
        before = g_hash_table_size(program->nonzero);
        for (guint i = 0; i < program->columns->len; i++) {
            const Comparison *column = program->columns->pdata[i];
            if (is_nonzero(program, column->small))
                mark_nonzero(program, column->large);
        }
    }
}

static void set_column(fmpq_mat_t tableau, const Program *program, slong column, Monomial monomial)
{
    for (size_t i = 0; i < monomial.count; i++) {
        slong row = GPOINTER_TO_UINT(g_hash_table_lookup(program->rows, monomial.factors[i].atom));
        fmpq_set(fmpq_mat_entry(tableau, row - 1, column), monomial.factors[i].exponent->value);
    }
}

static void set_cost(fmpq_t cost, Majorant bound)
{
    LOCAL_FMPQ(part);
    fmpq_add(part, bound.constant->value, bound.slope->value);
    slong bits = (slong)fmpz_bits(fmpq_numref(part)) - (slong)fmpz_bits(fmpq_denref(part));
    fmpq_mul_si(cost, bound.degree->value, DEGREE_COST);
    fmpq_mul_si(part, bound.noise->value, NOISE_COST);
    fmpq_add(cost, cost, part);
    fmpq_add_si(cost, cost, MAX(BIT_COST * (bits + 1), 1));
}

/* Sets the power of each column so that the product of their ratios is the target. */
static bool solve(fmpq *powers, const Program *program, Monomial target)
{
    slong rows = g_hash_table_size(program->rows), columns = program->columns->len;
    if (!budget_spend(program->sources->budget,
                      TABLEAU_WORK + rows * columns / TABLEAU_CELLS_PER_UNIT))
        return false;
    fmpq_mat_t tableau;
    fmpq_mat_init(tableau, rows + 1, columns + 1);
    set_column(tableau, program, columns, target);
    for (slong j = 0; j < columns; j++) {
        const Comparison *column = program->columns->pdata[j];
        if (is_nonzero(program, column->large))
            set_column(tableau, program, j, column->ratio);
        set_cost(fmpq_mat_entry(tableau, rows, j), column->bound);
    }
    bool solved = simplex_minimise(powers, tableau, program->sources->budget);
    fmpq_mat_clear(tableau);
    return solved;
}

static Majorant product_of_bounds(const Program *program, const fmpq *powers, Expr coefficient)
{
    Majorant bound = majorant_constant(program->dag, coefficient);
    for (guint j = 0; j < program->columns->len; j++) {
        const Comparison *column = program->columns->pdata[j];
        if (!fmpq_is_zero(powers + j))
            bound = majorant_mul(program->dag, bound,
                                 majorant_power(program->dag, column->bound,
                                                expr_rational(program->dag, powers + j)));
    }
    return bound;
}

static Program program_new(const Sources *sources)
{
    Cell *cell = sources->general->cell;
    return (Program){.sources = sources,
                     .dag = cell_scope(cell)->dag,
                     .cell = cell,
                     .columns = g_ptr_array_new(),
                     .chosen = g_hash_table_new(NULL, NULL),
                     .rows = g_hash_table_new(NULL, NULL),
                     .asked = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
                     .nonzero = g_hash_table_new(NULL, NULL)};
}

static void program_clear(Program *program)
{
    g_ptr_array_unref(program->columns);
    GHashTable *tables[] = {program->chosen, program->rows, program->asked[0], program->asked[1],
                            program->nonzero};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

/* The column for |absorber| / |target|, as if that were at most 1; it proves no atom nonzero. */
static const Comparison *absorbing_column(Program *program, Expr absorber, Monomial target)
{
    Dag *dag = program->dag;
    const Comparison *column = comparison_new(dag, monomial_of(program->cell, absorber), target,
                                              majorant_constant(dag, expr_integer(dag, 1)));
    if (column)
        add_column(program, column, NULL);
    return column;
}

Majorant comparisons_bound(Expr *powers, const Sources *sources, Expr e, ExprList absorbers)
{
    g_auto(Program) program = program_new(sources);
    Monomial target = monomial_of(program.cell, e);
    for (size_t i = 0; i < target.count; i++)
        ask_for(&program, target.factors[i].atom, side_of(&target.factors[i]));
    g_autofree const Comparison **absorbing = g_new(const Comparison *, absorbers.count + 1);
    for (size_t j = 0; j < absorbers.count; j++)
        absorbing[j] = absorbing_column(&program, absorbers.items[j], target);
    spread_nonzero(&program, target);

    slong count = program.columns->len + 1;
    fmpq *solution = _fmpq_vec_init(count);
    Majorant bound = {0};
    if (solve(solution, &program, target))
        bound = product_of_bounds(&program, solution, target.most);
    for (size_t j = 0; j < absorbers.count; j++) {
        guint column = program.columns->len;
        g_ptr_array_find(program.columns, absorbing[j], &column);
        powers[j] = expr_rational(program.dag, solution + column);
    }
    _fmpq_vec_clear(solution, count);
    return bound;
}
