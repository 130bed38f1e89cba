/* A sum of ridges in plain doubles, for the search. Its designs must use BLAS. */
#pragma once
#include "proof/rows/ridge.h"

typedef struct Landscape Landscape;
Landscape *landscape_new(const Ridges *ridges);
void landscape_free(Landscape *landscape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Landscape, landscape_free)

/* About how many nanoseconds an evaluation takes. */
double landscape_cost(const Landscape *landscape);

/* Each returns a value at the point, and sets its gradient. */
double landscape_value(Landscape *landscape, double *gradient, const double *point);
double landscape_variance(Landscape *landscape, double *gradient, const double *point);
