#include "proof/table/layout.h"

static size_t coordinate_at(const Step *step, size_t place) { return step->terms[place] - 1U; }

/* The pairs of linear terms, with the number of their product for a place. */
static Pair *list_pairs(Step *step, Dag *dag, size_t dimension, const Step *a, const Step *b)
{
    Pair *pairs = DAG_NEW(dag, Pair, a->linear_count * b->linear_count);
    for (size_t left = 1; left <= a->linear_count; left++) {
        for (size_t right = a == b ? left : 1; right <= b->linear_count; right++) {
            size_t i = coordinate_at(a, left), j = coordinate_at(b, right);
            pairs[step->pair_count++] =
                (Pair){(Term)left, (Term)right, (Term)term_of_pair(dimension, i, j), i == j};
        }
    }
    return pairs;
}

static void mark_coordinates(Term *marks, size_t dimension, uint64_t coordinates, bool with_pairs)
{
    for (size_t j = 0; j < dimension; j++) {
        if (!(coordinates >> j & 1))
            continue;
        marks[1 + j] = 1;
        for (size_t i = 0; with_pairs && i <= j; i++)
            marks[term_of_pair(dimension, i, j)] = coordinates >> i & 1;
    }
}

/* Lists the marked terms, and turns each mark into the term's place. */
static void list_terms(Step *step, Dag *dag, size_t dimension, Term *marks)
{
    size_t count = 0;
    for (size_t term = 0; term < term_total(dimension); term++)
        count += marks[term];
    Term *terms = DAG_NEW(dag, Term, count);
    for (size_t term = 0; term < term_total(dimension); term++) {
        if (!marks[term])
            continue;
        step->linear_count += term >= 1 && term <= dimension;
        marks[term] = (Term)step->term_count;
        terms[step->term_count++] = (Term)term;
    }
    step->terms = terms;
}

static void list_factors(Step *step, Dag *dag, size_t dimension, const Term *places)
{
    Term(*factors)[2] = dag_alloc(dag, step->term_count * sizeof(*factors));
    for (size_t right = 1; right <= step->linear_count; right++) {
        for (size_t left = 1; left <= right; left++) {
            Term place = places[term_of_pair(dimension, coordinate_at(step, left),
                                             coordinate_at(step, right))];
            factors[place][0] = (Term)left;
            factors[place][1] = (Term)right;
        }
    }
    step->factors = (const Term(*)[2])factors;
}

void layout_step(Step *step, Dag *dag, size_t dimension, const Step *earlier,
                 const size_t *operands, uint64_t coordinates)
{
    g_autofree Term *marks = g_new0(Term, term_total(dimension));
    marks[0] = 1;
    mark_coordinates(marks, dimension, coordinates, step->degree == 2);
    for (size_t k = 0; k < step->operand_count; k++) {
        const Step *operand = &earlier[operands[k]];
        for (size_t t = 0; t < operand->term_count; t++)
            marks[operand->terms[t]] = 1;
    }
    Pair *pairs = NULL;
    if (step->kind == STEP_PRODUCT || step->kind == STEP_FUNCTION) {
        pairs = list_pairs(step, dag, dimension, &earlier[operands[0]],
                           &earlier[operands[step->operand_count - 1]]);
        for (size_t p = 0; p < step->pair_count; p++)
            marks[pairs[p].place] = 1;
    }
    list_terms(step, dag, dimension, marks);
    list_factors(step, dag, dimension, marks);

    for (size_t p = 0; pairs && p < step->pair_count; p++)
        pairs[p].place = marks[pairs[p].place];
    step->pairs = pairs;
    Operand *placed = DAG_NEW(dag, Operand, step->operand_count);
    for (size_t k = 0; k < step->operand_count; k++) {
        const Step *operand = &earlier[operands[k]];
        Term *places = DAG_NEW(dag, Term, operand->term_count);
        for (size_t t = 0; t < operand->term_count; t++)
            places[t] = marks[operand->terms[t]];
        placed[k] = (Operand){operands[k], places};
    }
    step->operands = placed;
}

/* A counting sort by term. */
void layout_matrix(Plan *plan, Dag *dag)
{
    size_t total = term_total(plan->shape.dimension);
    size_t *starts = DAG_NEW(dag, size_t, total + 2);
    for (size_t entry = 0; entry < pair_index(0, plan->order); entry++) {
        const Step *step = &plan->steps[plan->entries[entry]];
        for (size_t t = 0; t < step->term_count; t++)
            starts[step->terms[t] + 2]++;
    }
    for (size_t term = 0; term < total; term++)
        starts[term + 2] += starts[term + 1];
    MatrixTerm *terms = DAG_NEW(dag, MatrixTerm, starts[total + 1]);
    for (size_t column = 0; column < plan->order; column++) {
        for (size_t row = 0; row <= column; row++) {
            const Step *step = &plan->steps[plan->entries[pair_index(row, column)]];
            for (size_t t = 0; t < step->term_count; t++)
                terms[starts[step->terms[t] + 1]++] = (MatrixTerm){row, column, step->offset + t};
        }
    }
    plan->matrix_terms = terms;
    plan->matrix_starts = starts;
}
