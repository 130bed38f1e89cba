/* Means over a table, written out row by row. Then each row has Taylor models and switches of its
 * own, which are tighter than a mean of enclosures of derivatives. */
#pragma once
#include "law/law.h"

/* Equal to `e`. It is `e` itself if the result would be too large. */
Expr unroll_rows(Dag *dag, Laws laws, Expr e);
