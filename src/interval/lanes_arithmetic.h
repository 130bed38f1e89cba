/* For kernels: the arithmetic of interval/span.h on vectors of WIDTH doubles. A Lanes is PARTS of
 * them: `for (size_t part = 0; part < PARTS; part++) span_store(z, part, span_load(x, part));` */
#pragma once
#include "interval/end_lanes.h"

#include "interval/span.h"

SPAN_INLINE Span span_load(const Lanes *x, size_t part)
{
    return (Span){((const End *)x->lo)[part], ((const End *)x->hi)[part]};
}

SPAN_INLINE void span_store(Lanes *z, size_t part, Span x)
{
    ((End *)z->lo)[part] = x.lo;
    ((End *)z->hi)[part] = x.hi;
}

SPAN_INLINE Span span_splat(double lo, double hi) { return (Span){end_splat(lo), end_splat(hi)}; }
