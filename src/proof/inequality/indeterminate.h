/* The forms inf - inf and 0 inf, on which interval arithmetic says nothing. */
#pragma once
#include "proof/inequality/range.h"

/* `z` holds the values of a node with several operands. Narrows it by equal forms of the node. */
void narrow_sum(Extent *z, Ranger *ranger, Expr sum);
void narrow_product(Extent *z, Ranger *ranger, Expr product);
