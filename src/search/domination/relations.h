/* The search for relations from which the growth calculus learns, in one case of a problem. */
#pragma once
#include "proof/domination/growth_proof.h"

typedef struct {
    const Problem *problem;
    Dag *dag;
    GrowthCase calculus;
    Budget *budget;
    GHashTable *lemmas;   /* about leading forms; shared by all cases */
    GPtrArray *relations; /* the proofs of those that taught something, in order */
} CaseSearch;

/* A proof of the form PROOF_CASE that bounds lhs, or NULL. */
const Proof *find_case(CaseSearch *search);

/* Offers the calculus `terms`, whose sum is 0, or with a `premise` is >= 0. */
void offer_relation(CaseSearch *search, ExprList terms, const Proof *premise);

/* `wholes` and the terms of -sum, each times `factor`. */
ExprList relation_terms(Dag *dag, ExprList wholes, Expr sum, Expr factor);

/* Offers: the sum of `wholes`, each kept as one term, equals `sum`. */
void offer_identity(CaseSearch *search, ExprList wholes, Expr sum);

/* The same, with the terms of one degree and one other factor gathered into a product wherever that
 * is >= 0: x^4 + 2 x^2 y^2 + y^4 as (x^2 + y^2)^2. */
void offer_gathered(CaseSearch *search, ExprList wholes, Expr sum);

/* As `offer_identity`; and if the leading form of `sum` is definite but has terms of both signs,
 * also the inequality with a fraction of its pure powers in its place. */
void offer_coercive(CaseSearch *search, ExprList wholes, Expr sum);

/* Multiplied out if that is not too long, with sigmoid(u) as 1 - sigmoid(-u) where u >= 0. */
Expr expand_in_case(const CaseSearch *search, Expr e);

/* The components of the gradient on the cell, if the calculus bounds them all; else empty. */
ExprList bounded_gradient(const CaseSearch *search);

/* Linear combinations of `rows` in which no term that outgrows them has the wrong sign. */
void offer_combinations(CaseSearch *search, ExprList rows);

/* The gradient times the point: with its terms gathered, and in every other way. */
void offer_radial_gathered(CaseSearch *search);
void offer_radial(CaseSearch *search);

/* Whether `e` is a sum of multiples of variables and a constant. */
bool is_affine_sum(Expr e);
