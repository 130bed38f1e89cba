/* Sufficient conditions for a mean to converge absolutely. */
#pragma once
#include "calculus/envelope.h"

typedef struct {
    const char *obstacle; /* why no such domain was found, or NULL */
    Domain domain;        /* its requirements are strict, and their failure says nothing */
} Convergence;

/* A domain on which the envelope is integrable, locally uniformly in the parameters. */
Convergence convergence_of(Gauge *gauge, Envelope envelope);

/* Whether that is so wherever the gauge's assumptions hold: of an envelope, and of that of `e`. */
bool converges(Gauge *gauge, Envelope envelope);
bool is_integrable(Gauge *gauge, Expr e);
