#include "enclose/arb_machine.h"
#include "interval/points_arb.h"

enum { QUADRATURE_BITS_LIMIT = 64, SUM_BITS_LIMIT = 256 }; /* of the default accuracies */

typedef struct {
    Machine machine;
    Interval *intervals;
    Workspace workspace;
} ArbMachine;

typedef ArbMachine *Registers;

static Registers registers_of(Machine *machine) { return (ArbMachine *)machine; }

SPAN_INLINE Span register_load(Registers registers, Register source, size_t part)
{
    (void)part;
    return span_of_interval(&registers->workspace, &registers->intervals[source]);
}

SPAN_INLINE void register_store(Registers registers, Register target, size_t part, Span x)
{
    (void)part;
    interval_set_span(&registers->intervals[target], x);
    workspace_release(&registers->workspace);
}

#include "enclose/interpreter.h"

Interval *arb_machine_register(Machine *machine, Register index)
{
    return &registers_of(machine)->intervals[index];
}

static void set(Machine *machine, Register target, double lo, double hi)
{
    interval_set_doubles(arb_machine_register(machine, target), lo, hi);
}

static void load(Machine *machine, Register target, const GaussNumber *number)
{
    Interval *x = arb_machine_register(machine, target);
    slong prec = registers_of(machine)->workspace.prec;
    arf_set_round(x->lo, number->precise.lo, prec, ARF_RND_FLOOR);
    arf_set_round(x->hi, number->precise.hi, prec, ARF_RND_CEIL);
}

static void load_row(Machine *machine, const Enumeration *enumeration, size_t row)
{
    LOCAL_FMPZ(top);
    for (size_t i = 0; i < enumeration->count; i++) {
        const fmpz *bottom = enumeration_cell(top, enumeration, row, i);
        interval_set_fraction(arb_machine_register(machine, enumeration->targets[i]), top, bottom,
                              registers_of(machine)->workspace.prec);
    }
}

/* Linear between the powers of two, and finite for each number that is. */
static double binary_logarithm(const arf_t x)
{
    if (arf_is_special(x))
        return arf_is_zero(x) ? -INFINITY : INFINITY;
    fmpz exponent = ARF_EXP(x);
    double whole = !COEFF_IS_MPZ(exponent)       ? (double)exponent
                   : fmpz_bits(&exponent) > 1000 ? 0x1p1000 * fmpz_sgn(&exponent)
                                                 : fmpz_get_d(&exponent);
    const ulong *words;
    slong count;
    ARF_GET_MPN_READONLY(words, count, x);
    return whole + (double)words[count - 1] * 0x1p-63 - 2;
}

static void measure(const Machine *machine, Sizes *sizes, Register source)
{
    LOCAL_WORKSPACE(workspace, 0);
    Span x = span_of_interval(&workspace, &((const ArbMachine *)machine)->intervals[source]);
    End width = span_width(x), distance = span_mignitude(x);
    sizes->width[0] = binary_logarithm(width.value);
    sizes->distance[0] = binary_logarithm(distance.value);
}

static void resize(Machine *machine, size_t capacity)
{
    ArbMachine *arb = registers_of(machine);
    arb->intervals = g_renew(Interval, arb->intervals, capacity);
    for (size_t i = machine->capacity; i < capacity; i++)
        interval_init(&arb->intervals[i]);
}

/* It keeps less of the width than the fast back end, whose bounds it must reproduce. */
static const MachineType arb_type = {.lanes = 1,
                                     .floor = -INFINITY,
                                     .negligible = 8,
                                     .tolerated = 5,
                                     .work_limit = 8000000,
                                     .run = interpret,
                                     .set = set,
                                     .load = load,
                                     .load_row = load_row,
                                     .measure = measure,
                                     .resize = resize};

Machine *arb_machine_new(const Tape *tape)
{
    ArbMachine *arb = g_new0(ArbMachine, 1);
    workspace_init(&arb->workspace, 0);
    machine_init(&arb->machine, &arb_type, tape);
    return &arb->machine;
}

void arb_machine_free(Machine *machine)
{
    ArbMachine *arb = registers_of(machine);
    interval_vec_free(arb->intervals, machine->capacity);
    workspace_clear(&arb->workspace);
    g_free(machine->defects);
    g_free(arb);
}

static void load_number(ArbMachine *arb, Number number)
{
    Interval *target = &arb->intervals[number.target];
    if (!number.value) {
        interval_set_doubles(target, 0, INFINITY);
    } else if (number.value->kind == EXPR_RATIONAL) {
        interval_set_fmpq(target, number.value->value, arb->workspace.prec);
    } else if (number.value->kind == EXPR_PI) {
        register_store(arb, number.target, 0, span_pi(register_load(arb, 0, 0).lo));
    } else {
        interval_set_entire(target);
        arb->machine.defects[number.target] = defects_at(
            1, number.value->kind == EXPR_UNDEFINED ? REGULARITY_NOWHERE : REGULARITY_UNKNOWN);
    }
}

bool arb_machine_prepare(Machine *machine, slong prec, int accuracy)
{
    ArbMachine *arb = registers_of(machine);
    slong former = arb->workspace.prec;
    workspace_set_prec(&arb->workspace, prec);
    prec = arb->workspace.prec;
    int bits = accuracy ? accuracy : (int)MIN(27 + prec / 8, QUADRATURE_BITS_LIMIT);
    if (prec == former && bits == machine->accuracy)
        return false;
    machine->accuracy = bits;
    machine->sum_accuracy = accuracy ? accuracy : (int)MIN(12 + prec / 2, SUM_BITS_LIMIT);
    for (guint i = 0; i < machine->tape->numbers->len; i++)
        load_number(arb, g_array_index(machine->tape->numbers, Number, i));
    return true;
}
