/* The parts of the series engine. It follows Gruntz, and Richardson, Salvy, Shackell and van der
 * Hoeven: expand in the fastest-growing quantity, with exact coefficients that vary more slowly,
 * and then expand the first coefficient that is not zero. "Eventually" means for all large t. */
#pragma once
#include "series/series.h"

/* base = exp(logarithm) -> inf. Between levels, the quotient of the logarithms tends to 0 or inf,
 * so each base outgrows every power of a slower one. A function is "slow" at a level if it is
 * O(base^epsilon) for all epsilon > 0. The logarithm belongs to a slower level. */
typedef struct Level {
    Expr logarithm;
    /* For an "iterated" level: t, or a symbol for log t, log log t, ... (True logarithms would be
     * simplified out of exponentials, and into a faster level.) NULL for the others. */
    Expr base;
    size_t rank; /* from 1 for the slowest; it changes when a level is inserted */
    struct Level *faster;
} Level;

/* A product of powers of bases, fastest first. Exponents are constants and not 0. NULL is 1. */
typedef struct Scale {
    const Level *level;
    Expr exponent;
    const struct Scale *slower;
} Scale;

/* scale * (coefficient + o(1)), or eventually 0. The coefficient is a continuous function of atoms,
 * so it is bounded. The estimate is "sharp" if that stays away from 0. */
typedef struct {
    bool zero;
    const Scale *scale;
    Expr coefficient;
} Estimate;

typedef struct {
    Expr exponent, coefficient;
} Term;

/* The sum of coefficient * base^exponent, by falling exponents, plus base^remainder times a slow
 * function. Coefficients are slow, and may be 0 without showing it. */
typedef struct {
    const Term *terms;
    size_t count;
    Expr remainder; /* below every exponent; NULL if the sum is exact */
} Expansion;

/* Where expansions are taken, and how many terms they keep. */
typedef struct {
    Expander *expander;
    const Level *level;
    size_t order;
} Ring;

/* An eventually defined expression whose switches are resolved, as are those of its operands. */
typedef struct {
    Expr expr;
    const Level *level; /* it is slow at every faster one; NULL for a function of atoms alone */
} Form;

enum { QUESTION_WORK = 150000, RANGE_PRECISION = 64 };

typedef enum {
    MEMO_FORM,
    MEMO_ESTIMATE,
    MEMO_SIGNS,
    MEMO_PEAK,
    MEMO_WEIGHT,
    MEMO_COMPOSITE,
    MEMO_LIMIT,
    MEMO_COUNT,
} Memo;

struct Expander {
    Dag *dag;
    Expr t, zero, one;
    bool integers;
    Laws laws;
    Closer closer;
    const Deadline *deadline;
    Level *slowest;
    GHashTable *memos[MEMO_COUNT], *expansions, *atoms;
    GPtrArray *memory;
    int64_t work, work_limit, question_work;
    unsigned depth;
};

/* Throughout, NULL means that nothing was shown. */

/* expander.c */
void *expander_alloc(Expander *expander, size_t bytes); /* zeroed; freed with the expander */
#define EXPANDER_NEW(expander, Type, count)                                                        \
    ((Type *)expander_alloc(expander, sizeof(Type) * (count)))
bool expander_spend(Expander *expander, size_t work);
/* compute(e), once: an answer that is not NULL is the answer from then on, whatever the budget. A
 * question that leads back to itself fails. */
const void *expander_recall(Expander *expander, Memo memo, Expr e,
                            const void *(*compute)(Expander *, Expr));

/* atom.c. An atom is a symbol for a bounded function of t whose limit points lie in a range. */
Expr atom_new(Expander *expander, const Interval *range);
Expr atom_between(Expander *expander, slong lo, slong hi);

/* A mean, to be enclosed for `inputs` in `box` only once a sign needs it. */
typedef struct {
    Expr mean;
    Expr part; /* cheap, and between 0 and the mean; or NULL */
    ExprList inputs;
    Interval *box; /* the atom takes it over */
    size_t work;
} Deferred;
Expr atom_deferred(Expander *expander, Deferred deferred);
bool has_deferred_atom(Expander *expander, Expr e); /* even if its range is known by now */
void atom_free(void *data);
Expr coefficient_without_vanishing(Expander *expander, Expr coefficient);
void coefficient_range(Interval *range, Expander *expander, Expr coefficient);
Signs coefficient_signs(Expander *expander, Expr coefficient); /* of its limit points */

/* scale.c. A comparison gives the sign of a - b, or SIGNS_ANY if that is not known. */
static inline size_t level_rank(const Level *level) { return level ? level->rank : 0; }
const Level *level_iterated(Expander *expander, Expr base);
Expr with_true_logarithms(Expander *expander, Expr e);
const Level *level_of_exponential(Expander *expander, const Form *argument);
Signs exponents_compare(Expander *expander, Expr a, Expr b);
Signs scales_compare(Expander *expander, const Scale *a, const Scale *b);
Expr scale_expr(Expander *expander, const Scale *scale);
/* Sets `product` to a b^power, for a constant power. */
bool scale_multiply(const Scale **product, Expander *expander, const Scale *a, const Scale *b,
                    Expr power);

/* form.c, and the files that it calls: these give an expression that is eventually equal to `e`. */
const Form *form_of(Expander *expander, Expr e);
Expr resolve_switch(Expander *expander, Expr e);
Expr resolve_primitive(Expander *expander, Expr e);
Expr resolve_mean(Expander *expander, Expr e);

/* rows.c. Means over a table that is small enough are written out as sums. */
Expr rows_written_out(Expander *expander, const Law *law, Expr body);
Expr with_rows_written_out(Expander *expander, Expr e); /* leaves the other means as they are */

/* The share of some rows in the mean: the first few, and those in `rows`, an array of size_t. */
Expr rows_part(Expander *expander, const Law *law, Expr body, const GArray *rows);

typedef struct {
    Expr maximum, threshold; /* the threshold lies between the maximum and every other value */
    size_t row;
} Peak;
const Peak *rows_peak(Expander *expander, Expr polynomial); /* of one in the columns */

/* estimate.c */
const Estimate *estimate_of(Expander *expander, Expr e);
bool estimate_is_sharp(Expander *expander, const Estimate *estimate);
bool estimate_is_bounded(Expander *expander, const Estimate *estimate);
Expr estimate_expr(Expander *expander, const Scale *scale, Expr coefficient); /* with a new o(1) */
Signs eventual_signs(Expander *expander, Expr e);
/* Writes each item as top * (coefficients[i] + o(1)), with `top` the largest of their scales. */
bool common_scale(const Scale **top, Expr *coefficients, Expander *expander, const Expr *items,
                  size_t count);

/* expand.c */
const Expansion *expansion_of(const Ring *ring, Expr e);

/* expansion.c. Arguments may be NULL, and then so is the result. */
const Expansion *expansion_term(const Ring *ring, Expr coefficient, Expr exponent);
const Expansion *expansion_sum(const Ring *ring, const Expansion *const *parts, const Expr *factors,
                               size_t count); /* the factors are slow */
const Expansion *expansion_add(const Ring *ring, const Expansion *a, const Expansion *b);
const Expansion *expansion_affine(const Ring *ring, Expr shift, Expr factor, const Expansion *a);
const Expansion *expansion_mul(const Ring *ring, const Expansion *a, const Expansion *b);
const Expansion *expansion_power(const Ring *ring, const Expansion *a, const fmpq_t exponent);
const Expansion *expansion_log(const Ring *ring, const Expansion *a);
const Expansion *expansion_exp(const Ring *ring, const Expansion *a);
/* For a bounded argument, and a primitive that is analytic on the whole line. */
const Expansion *expansion_taylor(const Ring *ring, const Primitive *primitive, const Expansion *a);
