#include "search/table/maximum.h"

#include "law/rows.h"
#include "proof/table/cover.h"
#include "proof/table/parts.h"
#include "search/table/branch.h"
#include "search/table/symmetry.h"

/* Arb need not reproduce a bound that was found in doubles. */
#define REPLAY_SHARE 0.02

/* In shares of what the search aims at: with the slack for replay, this still converges. */
#define ACCEPTED_EXCESS 1.8

#define MILLS_TOLERANCE 1e-8 /* a finer one needs more digits than that form has */

enum { FEW_ROWS = 300, MANY_COORDINATES = 4 };
enum { CONSTANT_PRECISION_LIMIT = 4096, MEAN_PRECISION_LIMIT = 128 };

/* For a constant, precision rises until the enclosure is tight. */
static void enclose_whole(Cover *cover, const Problem *problem, const Record *record,
                          const Aim *aim, const Effort *effort)
{
    Dag *dag = record->dag;
    bool is_constant = problem->variables.count == 0;
    bool is_sharp = is_constant && !expr_has(problem->objective, HAS_VARIABLE | HAS_EXPECT);
    slong limit = is_sharp ? CONSTANT_PRECISION_LIMIT : is_constant ? MEAN_PRECISION_LIMIT : 0;
    LOCAL_INTERVAL(range);
    LOCAL_ARF(target);
    record_try(record, record->maximand->center);
    if (is_constant && arf_is_neg_inf(record->lo))
        record_try_near(record, problem, &(Point){0}, target);
    aim_target(target, aim, record->lo, effort->tolerance);
    for (cover->accuracy.precision = COVER_PRECISION_LEAST;; cover->accuracy.precision *= 2) {
        problem_enclose(&range, dag, problem, cover->accuracy.precision, effort->deadline);
        if (arf_cmp(range.hi, target) <= 0 || cover->accuracy.precision >= limit ||
            (aim->threshold && arf_cmp(range.lo, target) > 0))
            break;
    }
    arf_set(cover->hi, range.hi);
    cover->tree = effort->keep_proofs ? g_byte_array_new() : NULL;
    cover->reason = is_constant ? NULL : "too large to search box by box";
    cover->boxes = 1;
}

static const Proof *cover_proof(Dag *dag, const Cover *cover, const Reduction *reduction)
{
    Proof *proof = proof_new(dag, RULE_COVER,
                             EXPR_LIST(dag, expr_integer(dag, cover->accuracy.precision),
                                       expr_integer(dag, cover->accuracy.quadrature_bits)));
    proof_set_premises(dag, proof, (const Proof *const *)reduction->proofs->pdata,
                       reduction->proofs->len);
    proof_set_bytes(dag, proof, cover->tree->data, cover->tree->len);
    return proof;
}

/* Writing out a row costs as much as some hundred boxes spend on it. It saves half the boxes in two
 * smooth coordinates, and far more in many, or at switches. */
static bool repays_unrolling(const Maximand *part, const Aim *aim)
{
    return aim->box_limit == 0 &&
           (laws_most_rows(part->laws) <= FEW_ROWS || part->variables.count >= MANY_COORDINATES ||
            expr_has(part->objective, HAS_SWITCH));
}

typedef struct {
    Reduction *reduction;
    const Problem *problem;
    const Plan *plan; /* NULL if there is none */
} Reduced;

/* The caller frees the reduction. Rows are written out unless the plan then grows too large. */
static Reduced reduce(Dag *dag, const Maximand *part, bool may_unroll, const Effort *effort)
{
    Reduction *reduction = reduction_new(dag, part);
    bool is_unrolled =
        may_unroll && reduction_apply(reduction, proof_new(dag, RULE_ROWS, (ExprList){0}));
    if (effort->tolerance >= MILLS_TOLERANCE)
        reduction_apply(reduction, proof_new(dag, RULE_MILLS, (ExprList){0}));
    find_reductions(reduction, part, effort->deadline);
    const Problem *problem = reduction_result(reduction);
    const Plan *plan = plan_new(dag, problem);
    if (plan || !is_unrolled)
        return (Reduced){reduction, problem, plan};
    reduction_free(reduction);
    return reduce(dag, part, false, effort);
}

/* Raises both ends of the result. Returns the part's proof, if proofs are kept. */
static const Proof *search_part(Maximum *result, Dag *dag, const Maximand *part, const Aim *aim,
                                const Effort *effort)
{
    Record record = {dag, part, effort, result->value.lo, &result->at};
    Reduced reduced = reduce(dag, part, repays_unrolling(part, aim), effort);
    g_autoptr(Reduction) reduction = reduced.reduction;
    Cover cover = {0};
    arf_init(cover.hi);
    arf_pos_inf(cover.hi);
    if (reduced.plan)
        branch_and_bound(&cover, reduced.plan, &record, aim, effort);
    else if (expr_is_valid(reduced.problem->objective))
        enclose_whole(&cover, reduced.problem, &record, aim, effort);
    else
        cover.reason =
            deadline_passed(effort->deadline) ? "time ran out" : "the formula is too large";

    if (arf_cmp(cover.hi, result->value.hi) > 0) {
        arf_set(result->value.hi, cover.hi);
        result->reason = cover.reason;
    }
    result->boxes += cover.boxes;
    arf_clear(cover.hi);
    g_autoptr(GByteArray) tree = cover.tree;
    return tree ? cover_proof(dag, &cover, reduction) : NULL;
}

static void finish(Maximum *result, const Aim *aim, double tolerance)
{
    Interval *value = &result->value;
    if (aim->threshold && arf_cmp(value->hi, aim->threshold) <= 0)
        arf_set(value->hi, aim->threshold);
    else if (arf_cmp(value->hi, value->lo) > 0)
        add_share(value->hi, REPLAY_SHARE * tolerance);
    if (aim->ceiling && arf_cmp(aim->ceiling, value->hi) < 0) {
        arf_set(value->hi, aim->ceiling);
        result->proof = NULL;
    }
    if (arf_is_neg_inf(value->hi))
        arf_pos_inf(value->hi);
    if (arf_is_pos_inf(value->hi))
        result->proof = NULL;

    LOCAL_ARF(target);
    aim_target(target, aim, value->lo, ACCEPTED_EXCESS * tolerance);
    if (arf_cmp(value->hi, target) <= 0 || (aim->threshold && arf_cmp(value->lo, target) > 0))
        result->reason = NULL;
    else if (!result->reason)
        result->reason =
            arf_is_finite(value->hi) ? "the bound stopped improving" : "no finite bound was found";
}

const Maximum *find_maximum(Dag *dag, const Maximand *maximand, const Aim *aim,
                            const Effort *effort)
{
    Maximum *result = DAG_NEW(dag, Maximum, 1);
    interval_init(dag_adopt(dag, &result->value, (GDestroyNotify)interval_clear));
    arf_neg_inf(result->value.lo);
    arf_neg_inf(result->value.hi);
    if (aim->start.count > 0)
        record_try(&(Record){dag, maximand, effort, result->value.lo, &result->at}, aim->start);

    ExprList parts = objective_parts(dag, maximand->objective);
    g_autofree const Proof **premises = g_new(const Proof *, parts.count);
    for (size_t i = 0; i < parts.count; i++) {
        Maximand part = maximand_part(maximand, parts.items[i]);
        premises[i] = search_part(result, dag, &part, aim, effort);
    }
    if (effort->keep_proofs && !arf_is_pos_inf(result->value.hi)) {
        Proof *proof = proof_new(dag, RULE_PARTS, (ExprList){0});
        proof_set_premises(dag, proof, premises, parts.count);
        result->proof = proof;
    }
    finish(result, aim, effort->tolerance);
    return result;
}
