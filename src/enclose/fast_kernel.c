/* The fast back end's interpreter, compiled once for each instruction set. */
#include "enclose/fast_machine.h"
#include "interval/points_lanes.h"

typedef Lanes *Registers;

SPAN_INLINE Registers registers_of(Machine *machine) { return ((FastEncloser *)machine)->lanes; }

SPAN_INLINE Span register_load(Registers registers, Register source, size_t part)
{
    return span_load(&registers[source], part);
}

SPAN_INLINE void register_store(Registers registers, Register target, size_t part, Span x)
{
    span_store(&registers[target], part, x);
}

#include "enclose/interpreter.h"

SPAN_INLINE void set(Machine *machine, Register target, double lo, double hi)
{
    Registers registers = registers_of(machine);
    EACH_PART register_store(registers, target, part, span_splat(lo, hi));
}

static void load(Machine *machine, Register target, const GaussNumber *number)
{
    set(machine, target, number->lo, number->hi);
}

static void load_row(Machine *machine, const Enumeration *enumeration, size_t row)
{
    const FastRows *rows = &((FastEncloser *)machine)->tape->rows[enumeration->index];
    const double *cells = rows->cells + row * enumeration->count;
    for (size_t i = 0; i < enumeration->count; i++) {
        double error = fabs(cells[i]) * rows->slack[i];
        if (isnan(cells[i]))
            set(machine, enumeration->targets[i], -INFINITY, INFINITY);
        else
            set(machine, enumeration->targets[i], -(error - cells[i]), cells[i] + error);
    }
}

/* The bits of a double, read as a number, are linear between its powers of two. */
SPAN_INLINE End binary_logarithm(End x)
{
    End scaled = (End)(((Mask)end_abs(x) >> 20) + (Mask)end_splat(ROUNDER)) - ROUNDER;
    return end_select(end_finite(x), scaled * 0x1p-32 - 1023, x);
}

static void measure(const Machine *machine, Sizes *sizes, Register source)
{
    for (size_t part = 0; part < PARTS; part++) {
        Span x = span_load(&((const FastEncloser *)machine)->lanes[source], part);
        End width = binary_logarithm(span_width(x)), distance = binary_logarithm(span_mignitude(x));
        for (size_t lane = 0; lane < WIDTH; lane++) {
            sizes->width[part * WIDTH + lane] = width[lane];
            sizes->distance[part * WIDTH + lane] = distance[lane];
        }
    }
}

void KERNEL(fast_machine_functions)(MachineType *type)
{
    type->run = interpret;
    type->set = set;
    type->load = load;
    type->load_row = load_row;
    type->measure = measure;
}
