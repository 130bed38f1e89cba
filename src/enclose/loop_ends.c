/* The blocks of a loop that enclose the infinite and singular ends of its axes. */
#include "enclose/loop_compiler.h"
#include "enclose/tails.h"

#include <math.h>

static bool needs_bound(const LoopCompiler *compiler, size_t axis, Side side)
{
    const Dimension *dimension = &compiler->integral->dimensions[axis];
    bool needed = isinf(side == SIDE_HIGH ? dimension->hi : dimension->lo);
    for (size_t k = 0; !needed && k < compiler->loop->count; k++)
        needed = is_singular_end(compiler->values->dag, dimension, side,
                                 compiler->integral->bodies.items[k]);
    return needed;
}

/* One end of one axis. */
typedef struct {
    Unknowns unknowns;
    size_t axis;
    Side side;
    Value cut;
    bool is_last; /* among the unbounded axes */
} LoopEnd;

/* The part beyond the cut has the signs and the defects that the body has there. */
static Value enclose_end(LoopCompiler *compiler, LoopEnd *end, Expr body, Expr size)
{
    Values *values = compiler->values;
    const Dimension *dimension = &compiler->integral->dimensions[end->axis];
    Expr bound = bound_on_end(&end->unknowns, dimension, end->side, end->cut, size, end->is_last);
    Value either = value_plus_or_minus(values, values->one);
    Value part = value_mul(values, either, lower(compiler->frame, bound));
    Expr sharper = end->axis + 1 == compiler->loop->axis_count
                       ? value_on_end(&end->unknowns, dimension, end->side, end->cut, body)
                       : NULL;
    if (sharper)
        part = value_of(values, OP_INTERSECT, part, lower(compiler->frame, sharper));
    Value cone = value_mul(values, lower(compiler->frame, body), value_half_line(values));
    return value_of(values, OP_INTERSECT, cone,
                    value_mul(values, loop_density(compiler, end->axis), part));
}

/* From the last axis to the first, `sizes` bound the bodies' means over all later ones. */
void loop_compile_ends(LoopCompiler *compiler)
{
    Loop *loop = compiler->loop;
    const Integral *integral = compiler->integral;
    LoopEnd end = {
        {.frame = compiler->frame}, .cut = value_leaf(compiler->values, ON_LOOP), .is_last = true};
    loop->cut = value_pin(compiler->values, end.cut);
    g_autofree Expr *sizes = g_memdup2(integral->bodies.items, loop->count * sizeof(Expr));
    g_autofree Value *roots = g_new(Value, loop->count);
    for (end.axis = loop->axis_count; end.axis-- > 0;) {
        const Dimension *dimension = &integral->dimensions[end.axis];
        for (end.side = SIDE_LOW; end.side <= SIDE_HIGH; end.side++) {
            if (!needs_bound(compiler, end.axis, end.side))
                continue;
            for (size_t k = 0; k < loop->count; k++)
                roots[k] = enclose_end(compiler, &end, integral->bodies.items[k], sizes[k]);
            loop->axes[end.axis].ends[end.side] = loop_schedule(compiler, roots, loop->count);
        }
        for (size_t k = 0; end.axis > 0 && k < loop->count; k++)
            sizes[k] = bound_on_whole(&end.unknowns, dimension, sizes[k]);
        end.is_last &= isfinite(dimension->hi) != 0;
    }
}
