/* How precisely boxes must be bounded: the enclosure of a single point shows it. */
#pragma once
#include "search/table/aim.h"
#include "search/table/climb.h"

/* Doubles, with quadrature a little finer than the tolerance. */
Accuracy first_accuracy(const Effort *effort);

typedef struct {
    const Aim *aim;
    const Effort *effort;
    const arf_struct *lo; /* the best lower bound so far */
} Standing;

/* Whether the enclosure of the summit's highest point is too wide for the search to finish, and is
 * a fair part of the present `gap`. */
bool is_blurred(const Summit *summit, const Standing *standing, const arf_t gap);

/* A new crew, at the least accuracy that shows that point sharply. NULL if there is none, as at a
 * singularity. */
Crew *sharper_crew(const Crew *crew, const Summit *summit, const Standing *standing);
