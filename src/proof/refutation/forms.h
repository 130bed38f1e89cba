/* What the files that form demands share. */
#pragma once
#include "proof/refutation/demand.h"

/* Each of these fills in a demand that has its statement and the parameters, or returns false. */
size_t built_in_demand_count(StatementKind kind);
bool form_built_in_demand(Demand *demand, size_t index);
size_t own_demand_count(Ledger *ledger, const Statement *statement);
bool form_own_demand(Demand *demand, size_t index);

/* Takes over the inequality of one of the statement's goals; false if there is no such goal. */
bool demand_adopt_goal(Demand *demand, const Statement *statement, size_t component);

void demand_require(Demand *demand, Expr value, Signs signs);

void demand_justify(Demand *demand, const char *step);

/* Adds the requirements of `domain`, turning each that holds almost surely into one on a mean. */
void demand_require_all(Demand *demand, Domain domain);

/* How many choices of finite outcomes are tried for a random demand. */
enum { OUTCOME_CHOICES = 16 };

/* Makes a demand that holds almost surely into one that holds surely: variables of finite laws are
 * set to the outcomes of this choice, and the others join the demand's variables. False
 * if there is no such choice. */
bool demand_fix_outcomes(Demand *demand, size_t choice);

/* Contains inf F if that is finite. If it is not, a statement about it is false anyway. */
const Interval *enclose_infimum(Ledger *ledger);
