/* One turn of the search on one statement. */
#pragma once
#include "proof/inequality/rules.h"
#include "search/inequality/extreme.h"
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

/* The hints, the point, and the proofs of the domain and, unless it is NULL, of the bound. */
bool job_submit_bound(const Job *job, const char *rule, ExprList hints, ExprList point,
                      const Proof *domain, const Proof *bound);

/* The constant that the ledger holds for a proved statement, or NULL. */
Expr job_held_constant(const Job *job);

/* A1, and a goal with one term. In STAGE_POLISH they enclose the best constant. */
void job_lower_bound(const Job *job);
void job_constant(const Job *job, const Goal *goal);

/* Tells the ledger on which ball the goal holds, if on any of those tried. */
void job_note(const Job *job, const Goal *goal);
