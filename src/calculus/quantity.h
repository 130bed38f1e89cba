/* Making quantities, with what is proved of their regularity. The DAG owns each. */
#pragma once
#include "calculus/derived.h"
#include "calculus/expectation.h"
#include "calculus/smoothness.h"

/* `domain` is settled in each of these. */
Quantity *quantity_obstacle(Dag *dag, const char *obstacle, Domain domain);
Quantity *quantity_new(Calculus *calculus, ExprList values, Domain domain);
Quantity *quantity_smooth(Calculus *calculus, ExprList values, Domain domain); /* known to be */
Quantity *quantity_analysed(Calculus *calculus, ExprList values, Domain domain, AnalysisMode mode);

/* Of the means, left as expectations and in closed form. */
Quantity *quantity_of_integrals(Calculus *calculus, Means means);
Quantity *quantity_of_means(Calculus *calculus, Means means);

/* The true derivatives: row i holds those of value i. With `is_gradient`, the rows are known to
 * form a symmetric matrix. */
Quantity *quantity_derivative(Calculus *calculus, const Quantity *quantity, bool is_gradient);

/* Gives `quantity` the regularity of `same`, another form of it, if more is known of that. */
void quantity_learn_from(Quantity *quantity, const Quantity *same);

/* Makes `quantity`, which is computed from `source`, claim nothing where that may be wrong. */
void quantity_rely_on(Dag *dag, Quantity *quantity, const Quantity *source);

/* A copy, on the smaller domain where its values are right. */
Quantity *quantity_off_its_switches(Calculus *calculus, const Quantity *quantity);

/* Makes `quantity` claim nothing where one of `switches` fails. */
void quantity_switch_off(Dag *dag, Quantity *quantity, Domain switches);

Domain switches_of(Dag *dag, Smoothness smoothness);
GPtrArray *expectations_in(ExprList values); /* inner ones first */
