/* A case, as read: expectations, true derivatives and `at` are still pending. */
#pragma once
#include "base/error.h"
#include "law/law.h"

typedef enum { VERDICT_UNKNOWN, VERDICT_PROVED, VERDICT_REFUTED } Verdict;

/* The built-in statements, in the order of reports, and then the users' own. */
typedef enum {
    STATEMENT_A1,
    STATEMENT_A2,
    STATEMENT_A3,
    STATEMENT_A4,
    STATEMENT_A5,
    STATEMENT_LIPSCHITZ,
    STATEMENT_HOLDER,
    STATEMENT_L0_L1,
    STATEMENT_BOUNDED_MOMENT,
    STATEMENT_BOUNDED_VARIANCE,
    STATEMENT_AFFINE_VARIANCE,
    STATEMENT_EXPECTED_SMOOTHNESS,
    STATEMENT_CONVEX,
    STATEMENT_P1, /* P1 to P4 exist only with a `step` line */
    STATEMENT_P2,
    STATEMENT_P3,
    STATEMENT_P4,
    STATEMENT_CONDITION,
    STATEMENT_CLAIM,
} StatementKind;

/* lo <= variable <= hi. The ends are constants, or NULL if infinite. */
typedef struct {
    Expr variable, lo, hi;
} Range;

/* All of the ranges, and the ball about the centre. Other parameters are free. {0} is everywhere.
 */
typedef struct {
    const Range *ranges;
    size_t range_count;
    Expr radius; /* or NULL */
} Region;

typedef struct {
    const char *name;
    StatementKind kind;
    Verdict expected; /* VERDICT_UNKNOWN if the author expects nothing */

    /* For conditions and claims: lhs[i] - rhs[i] has a sign in `relation`, for each i, at every
     * point of the region; almost surely, if it is random. `>=` and `>` are stored turned round,
     * so the relation is SIGNS_ZERO, SIGNS_NONPOSITIVE or SIGNS_NEGATIVE. */
    const char *text; /* as typed, after the colon */
    ExprList lhs, rhs;
    Signs relation;
    bool least;        /* the one constant is to be as small as it can */
    bool uses_infimum; /* it presupposes that F_star is finite, even if that cancels */
    Domain domain;     /* of both sides */
    Region region;
    ExprList constants; /* symbols, which may be any numbers >= 0 */
} Statement;

typedef struct {
    const char *path;     /* as typed */
    const char *location; /* as opened */
    const char *sha256;
} DataFile;

typedef struct {
    Dag *dag; /* owns everything here */
    const char *file, *source, *title;
    const DataFile *data_files;
    size_t data_file_count;

    ExprList parameters;
    Laws laws;
    Expr loss;
    Domain loss_domain;
    ExprList gradient; /* one draw of a `gradient` line; empty if g is the gradient of the loss */
    Domain gradient_domain;
    ulong batch;
    Expr alpha;                    /* rational */
    ExprList center, radii, start; /* constants; the centre and the radii are rational */

    ExprList step; /* the diagonal of M_k, or one item for a scalar; empty without a `step` line */
    Domain step_domain;
    const ExprList *curves;
    size_t curve_count;
    Expr k, t, f_star; /* the symbols k >= 0 of `step`, t > 0 of `curve`, and F_star */

    const Statement *statements; /* a built-in one is at the index of its kind */
    size_t statement_count;
} Model;

/* What the command line may override. Strings are expressions of the case language. */
typedef struct {
    const char *const *settings; /* "NAME=VALUE", ended by NULL; may be NULL */
    const char *alpha, *radii;   /* or NULL */
    const Deadline *deadline;    /* or NULL */
} Overrides;

/* NULL, with `error` set, on bad input. Data files are found relative to `file`. */
Model *model_parse(const char *file, const char *text, size_t length, const Overrides *overrides,
                   Error *error);
Model *model_load(const char *file, const Overrides *overrides, Error *error);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

const Statement *model_statement(const Model *model, const char *name); /* or NULL */

/* A scalar expression, as if typed in a claim at the end of the case; NULL on bad input. `what`
 * stands for the file in errors. */
Expr model_parse_expression(const Model *model, const char *what, const char *text, Error *error);
