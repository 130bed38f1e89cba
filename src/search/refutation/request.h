/* A statement with numbers for its constants. */
#pragma once
#include "proof/refutation/demand.h"

typedef struct {
    Ledger *ledger;
    Dag *dag;
    const Statement *statement;
    Constant *constants;
    size_t count;
} Request;

/* Sets the constants to those given, and the others to their defaults. False, with `error` set, on
 * bad input. */
bool request_take_constants(Request *request, const Constant *given, size_t count, Error *error);

/* Whether the statement has been proved with these constants, or with better ones. */
bool request_is_proved(const Request *request);

/* The demand, which may be NULL, with the constants in it and none left free. */
const Demand *request_demand(const Request *request, const Demand *demand);

/* For the four bounds on moments: C0 + C1 (F - F_lb) + C2 |grad F|^2, as far as the statement has
 * these constants. It fails unless that is known everywhere. */
Expr request_moment_bound(const Request *request);
