/* Covers of a scope by boxes, which may be unbounded, on each of which a lower bound settles a
 * task.
 *
 * A cover is a tree, stored in preorder: byte 0 is a leaf, and byte i + 1 cuts side i of the box in
 * two, at a point that depends on that side alone. */
#pragma once
#include "enclose/enclose.h"
#include "proof/inequality/step.h"

enum { COVER_DIMENSION_LIMIT = 16, COVER_DEPTH_LIMIT = 600 };

typedef struct {
    Task task;
    ExprList variables;
    Interval *root;                  /* the box around the scope */
    int cuts[COVER_DIMENSION_LIMIT]; /* in a walk: how often each side has been cut */

    /* What the last box showed. */
    bool has_integrated; /* by quadrature */
    bool has_slopes;
    Interval *slopes; /* the gradient on it */
    Interval *point;  /* a point of it where e is low, and the value there */
    Interval value;
    arf_t floor; /* a lower bound on e */

    Ranger *ranger;
    Encloser *function, *gradient, *conditions;
    Ties ties; /* what `conditions` encloses */
    bool has_quadrature;
    slong precision;
} Cover;

Cover *cover_new(const Task *task, slong precision); /* NULL if it has no or too many variables */
void cover_free(Cover *cover);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cover, cover_free)

/* Whether the task holds on the box, or the box misses the scope. */
bool cover_settles(Cover *cover, const Interval *box);

/* Where a side is cut: in the middle, or between the magnitudes of its ends if they are far apart.
 */
void cover_cut(arf_t cut, const Interval *side);
bool cover_side_is_wide(const Interval *side);

/* Gives the byte of the tree for a box, or COVER_GIVE_UP. */
enum { COVER_GIVE_UP = -1, COVER_LEAF = 0 };
typedef int CoverGuide(void *context, const Interval *box, int depth);

/* Visits the boxes of a tree in preorder. True if the guide leads it to the end. */
bool cover_walk(Cover *cover, CoverGuide *guide, void *context);
