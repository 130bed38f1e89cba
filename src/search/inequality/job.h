/* One turn of the search on one statement. */
#pragma once
#include "proof/inequality/rules.h"
#include "search/inequality/bound.h"
#include "search/strategy.h"

enum { WORK_POLISH = 120000 };

typedef struct {
    Ledger *ledger;
    const Statement *statement;
    Stage stage;
    double tolerance;
    Search *search;
    Dag *dag;
    bool is_at_length; /* it is the second turn in this stage */
} Job;

/* The proof of the setting's domain, or NULL. It gives the setting the deadline of the turn. */
const Proof *job_domain(const Job *job, Setting *setting);

bool job_submit(const Job *job, const char *rule, ExprList hints, const Proof *const *premises,
                size_t count);

/* A1, and a goal with one term. In STAGE_POLISH they enclose the best constant. */
void job_lower_bound(const Job *job);
void job_constant(const Job *job, const Goal *goal);
