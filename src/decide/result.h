/* Everything that is decided about one case. Reports render this and compute nothing. */
#pragma once
#include "proof/entry.h"
#include "proof/steps/theorems.h"
#include "search/effort.h"

typedef struct {
    Expr radius;
    const Entry *entries[ENTRY_COUNT]; /* NULL if not asked for, or its hypotheses are not proved */
} Row;

/* The model's DAG owns it. */
typedef struct {
    const Model *model;
    Ledger *ledger;
    const Statement *const *statements; /* those asked for */
    size_t statement_count;
    const Row *rows;
    size_t row_count;
    const Entry *const *extrema; /* every entry that was searched for, shown or only used */
    size_t extremum_count;
    const Quantity *objective, *gradient, *moment; /* NULL for the table alone */
    StepResult steps;
    double tolerance;
    bool stopped; /* by the clock or by cancellation */
} Result;

typedef struct {
    Effort effort;
    bool table_only;
    bool cross_check; /* search both ways even for a settled statement: for testing the rules */
    bool half_time;   /* it leaves half of the time, in which the ledger stays open */
    const char *const *only; /* names of entries and statements, ended by NULL; NULL for default */
} Request;

/* NULL, with `error` set, if the request names something that the case does not have. */
const Result *decide(const Model *model, const Request *request, Error *error);
