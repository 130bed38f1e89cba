/* The rules that turn inequalities into verdicts. In each, premises come in pairs: the proof of a
 * setting's domain, and that of an inequality. */
#pragma once
#include "proof/inequality/statement.h"
#include "proof/inequality/step.h"

/* "claim": a pair of premises for each goal.
 *
 * "lower bound", for A1. Hints: F_lb, a constant c >= F_lb, an ObjectiveForm, and perhaps a point
 * or curve of the parameters at which F is low. F - c >= 0.
 *
 * "constant", for a goal with one term. Hints: C, a constant c <= C, and perhaps a point or curve
 * of the `goal_variables` at which lhs / term is high. lhs - c term has the goal's relation.
 *
 * Either may lack its second premise if c is the ledger's constant: it then only adds to `best`.
 *
 * "convex". Hint: an ObjectiveForm. The second premise proves `convexity_task`. */

/* The parameters, and then the statement's own variables. */
ExprList goal_variables(const Model *model, const Goal *goal);

/* False if the form cannot show convexity. */
bool convexity_task(Task *task, Setting *setting, Ledger *ledger, ObjectiveForm form);
