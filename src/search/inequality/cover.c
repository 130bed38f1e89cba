/* Branch and bound: depth first to decide a task, and best first to find a bound. */
#include "search/inequality/cover.h"

#include "proof/inequality/cover.h"
#include "search/inequality/probe.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"

#include <float.h>
#include <math.h>

enum {
    CUTS_PER_SIDE = 130,
    FAR_BITS = 700,
    SLAB_BITS = 40,
    DIMENSION_LIMIT = 8,
    LEAST_BOXES = 12, /* that are worth starting on */
    FINE_PRECISION = 256,
};

typedef struct {
    Search *search;
    Cover *cover;
    GByteArray *tree;
    int64_t cost; /* of a box */
    bool lacks_precision;
} Builder;

static double width_of(const Interval *x)
{
    return arf_get_d(x->hi, ARF_RND_CEIL) - arf_get_d(x->lo, ARF_RND_FLOOR);
}

/* Pays for the last box. */
static bool pay_for_box(const Builder *builder)
{
    const Cover *cover = builder->cover;
    bool is_cheap = cover->has_quadrature && !cover->has_integrated;
    return search_spend(builder->search,
                        is_cheap ? (int64_t)size_of(cover->task.e) : builder->cost);
}

/* A wide side that has been cut least; else the side along which the slope varies most. */
static size_t choose_side(const Cover *cover, const Interval *box, const int *cuts, int depth)
{
    size_t best = 0;
    double highest = -1;
    for (size_t i = 0; i < cover->variables.count; i++) {
        double score = width_of(box + i);
        if (cover_side_is_wide(box + i))
            score = 1e300 / (1 + cuts[i]);
        else if (cover->has_slopes && !(cover->conditions && depth % 2))
            score = fmin(score * width_of(cover->slopes + i), 1e290);
        if (score > highest) {
            highest = score;
            best = i;
        }
    }
    return best;
}

/* Whether the last box held a point at which the task fails, or is too close to call. */
static bool meets_obstacle(Builder *builder)
{
    Cover *cover = builder->cover;
    Signs signs = interval_signs(&cover->value);
    if (!cover->has_slopes || signs == SIGNS_POSITIVE || cover->conditions)
        return false;
    builder->lacks_precision = signs == SIGNS_ANY;
    return true;
}

static bool may_cut(const Interval *side, int cuts)
{
    return cuts < CUTS_PER_SIDE &&
           (arf_sgn(side->lo) <= 0 || arf_cmpabs_2exp_si(side->lo, FAR_BITS) <= 0) &&
           (arf_sgn(side->hi) >= 0 || arf_cmpabs_2exp_si(side->hi, FAR_BITS) <= 0);
}

static int grow_tree(void *context, const Interval *box, int depth)
{
    Builder *builder = context;
    Cover *cover = builder->cover;
    bool is_settled = cover_settles(cover, box);
    if (!pay_for_box(builder))
        return COVER_GIVE_UP;
    uint8_t code = COVER_LEAF;
    if (!is_settled) {
        size_t side = choose_side(cover, box, cover->cuts, depth);
        if (meets_obstacle(builder) || !may_cut(box + side, cover->cuts[side]))
            return COVER_GIVE_UP;
        code = (uint8_t)(side + 1);
    }
    g_byte_array_append(builder->tree, &code, 1);
    return code;
}

bool has_tame_tails(Search *search, const Task *task, ExprList variables)
{
    g_autoptr(Ranger) ranger = ranger_new(&task->scope);
    LOCAL_INTERVAL(slab);
    for (size_t k = 0; k < 2 * variables.count; k++) {
        interval_set_entire(&slab);
        arf_set_si_2exp_si(k % 2 ? slab.lo : slab.hi, k % 2 ? 1 : -1, SLAB_BITS);
        ranger_set_box(ranger, (ExprList){variables.items + k / 2, 1}, &slab);
        if (!search_spend(search, 3 * (int64_t)size_of(task->e)))
            return false;
        if (ranger_signs(ranger, variables.items[k / 2]) &&
            !signs_within(ranger_signs(ranger, task->e), task->signs))
            return false;
    }
    return true;
}

bool suits_cover(const Search *search, ExprList variables)
{
    return variables.count == 1 ||
           (variables.count > 1 && variables.count <= DIMENSION_LIMIT && !search->no_covers);
}

bool is_bounded_in(const Scope *scope, ExprList variables)
{
    g_autoptr(Ranger) ranger = ranger_new(scope);
    bool bounded = true;
    for (size_t i = 0; bounded && i < variables.count; i++)
        bounded = interval_is_finite(ranger_interval(ranger, variables.items[i]));
    return bounded;
}

/* On an unbounded region, ranges must settle what is far out. */
static bool suits_quadrature(Search *search, const Task *task)
{
    ExprList variables = variables_of(search->dag, task->e);
    return !has_quadrature(&task->scope, task->e) ||
           (!search->no_covers && !expr_has(task->e, HAS_RANDOM) &&
            (is_bounded_in(&task->scope, variables) || has_tame_tails(search, task, variables)));
}

static int64_t box_cost(const Task *task, ExprList variables)
{
    return evaluation_cost(&task->scope, task->e) * (int64_t)(4 + variables.count);
}

static const Proof *cover_proof(Dag *dag, const GByteArray *tree, slong precision)
{
    Proof *proof = proof_new(dag, "cover", EXPR_LIST(dag, expr_integer(dag, precision)));
    proof_set_bytes(dag, proof, tree->data, tree->len);
    return proof;
}

const Proof *by_cover(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (!suits_cover(search, variables) || !suits_quadrature(search, task) ||
        (variables.count > 2 && !has_tame_tails(search, task, variables)))
        return NULL;
    int64_t cost = box_cost(task, variables);
    if (cost > search->budget->work)
        return NULL;
    for (slong precision = RANGE_PRECISION; precision <= FINE_PRECISION; precision *= 4) {
        g_autoptr(Cover) cover = cover_new(task, precision);
        g_autoptr(GByteArray) tree = g_byte_array_new();
        Builder builder = {search, cover, tree, .cost = cost * precision / RANGE_PRECISION};
        if (cover_walk(cover, grow_tree, &builder))
            return cover_proof(dag, tree, precision);
        if (!builder.lacks_precision)
            break;
    }
    return NULL;
}

typedef struct Node {
    struct Node *halves[2]; /* NULL for a leaf */
    Interval *box;
    size_t dimension, side; /* to be cut */
    double floor;           /* of the task's expression; INFINITY if the box is settled */
    int depth, cuts[DIMENSION_LIMIT];
} Node;

static void node_free(Node *node)
{
    if (!node)
        return;
    node_free(node->halves[0]);
    node_free(node->halves[1]);
    interval_vec_free(node->box, node->dimension);
    g_free(node);
}

static int by_floor(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    double x = ((const Node *)a)->floor, y = ((const Node *)b)->floor;
    return x != y ? (x > y) - (x < y) : ((const Node *)b)->depth - ((const Node *)a)->depth;
}

/* The root if there is no parent, and else its lower or upper half. */
static Node *node_new(Cover *cover, const Node *parent, Side half)
{
    Node *node = g_new0(Node, 1);
    node->dimension = cover->variables.count;
    node->box = interval_vec_new(node->dimension);
    for (size_t i = 0; i < node->dimension; i++) {
        interval_set(node->box + i, (parent ? parent->box : cover->root) + i);
        node->cuts[i] = parent ? parent->cuts[i] + (i == parent->side) : 0;
    }
    if (parent) {
        Interval *side = node->box + parent->side;
        cover_cut(half == SIDE_LOWER ? side->hi : side->lo, parent->box + parent->side);
        node->depth = parent->depth + 1;
    }
    node->floor =
        cover_settles(cover, node->box) ? (double)INFINITY : arf_get_d(cover->floor, ARF_RND_FLOOR);
    node->side = choose_side(cover, node->box, node->cuts, node->depth);
    return node;
}

static void write_tree(GByteArray *tree, const Node *node, double floor)
{
    uint8_t code = node->floor > floor ? COVER_LEAF : (uint8_t)(node->side + 1);
    g_byte_array_append(tree, &code, 1);
    for (int i = 0; code && i < 2; i++)
        write_tree(tree, node->halves[i], floor);
}

/* Cuts the lowest box for as long as that may help, and returns its floor. */
static double raise_floor(Builder *builder, Node *root)
{
    g_autoptr(GSequence) open = g_sequence_new(NULL);
    for (Node *node = root;;) {
        bool is_stuck = node->depth >= COVER_DEPTH_LIMIT ||
                        !may_cut(node->box + node->side, node->cuts[node->side]);
        if (node->floor >= 0 || is_stuck || search_is_spent(builder->search))
            return node->floor;
        for (Side half = SIDE_LOWER; half <= SIDE_UPPER; half++) {
            node->halves[half] = node_new(builder->cover, node, half);
            pay_for_box(builder);
            g_sequence_insert_sorted(open, node->halves[half], by_floor, NULL);
        }
        node = g_sequence_get(g_sequence_get_begin_iter(open));
        g_sequence_remove(g_sequence_get_begin_iter(open));
    }
}

Bound bound_by_cover(Search *search, const Scope *scope, Expr e, Expr target)
{
    Dag *dag = search->dag;
    Task whole = task_sign(scope, expr_sub(dag, e, target), SIGNS_NONNEGATIVE), aim = whole;
    /* The closed form of an eigenvalue of order two has a gradient. */
    Expr eigenvalue = eigenvalue_in(e);
    bool has_formula =
        eigenvalue && last_premise(&aim, &whole, "order two", (ExprList){&eigenvalue, 1});
    ExprList variables = variables_of(dag, aim.e);
    if (!suits_cover(search, variables) || !suits_quadrature(search, &aim) ||
        LEAST_BOXES * box_cost(&aim, variables) > search->budget->work)
        return (Bound){0};
    g_autoptr(Cover) cover = cover_new(&aim, RANGE_PRECISION);
    Builder builder = {search, cover, .cost = box_cost(&aim, variables)};
    Node *root = node_new(cover, NULL, SIDE_LOWER);
    double floor = raise_floor(&builder, root), level = fmpq_get_d(target->value);
    double slack = -floor / 16 + 1e-12 * fabs(level);
    Bound bound = {floor >= 0 ? target : shortest_near(dag, level + floor - 1.5 * slack, slack / 2),
                   NULL};
    if (expr_is_rational(bound.value)) {
        g_autoptr(GByteArray) tree = g_byte_array_new();
        write_tree(tree, root, floor >= 0 ? -DBL_MIN : floor - slack / 2);
        aim.e = expr_add(dag, aim.e, expr_sub(dag, target, bound.value));
        bound.proof = remember(search, &aim, cover_proof(dag, tree, RANGE_PRECISION));
        if (has_formula)
            bound = bound_by_step(search, scope, e, bound.value, "order two",
                                  EXPR_LIST(dag, eigenvalue));
    }
    node_free(root);
    return bound;
}
