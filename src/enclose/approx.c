#include "enclose/approx.h"
#include "enclose/fast_machine.h"
#include "interval/jacobi.h"

#include <math.h>
#include <stdlib.h>

enum { QUADRATURE_BITS = 24 };

struct Approximator {
    Machine machine;
    const FastTape *tape;
    double *values;
    FastEncloser *encloser; /* in place of the rest, if the tape needs quadrature */
    Lanes *lanes;
};

static double sigmoid_derivative(double e, Elementary function)
{
    double m = fmin(e, 1 / e), q = 1 / (1 + m), p = m * q * q, t = copysign((1 - m) * q, 1 - e);
    return function == ELEMENTARY_SIGMOID_1   ? p
           : function == ELEMENTARY_SIGMOID_2 ? p * t
           : function == ELEMENTARY_SIGMOID_3 ? p * (1 - 6 * p)
                                              : p * t * (1 - 12 * p);
}

/* `e` is the exponential of elementary_exponential. */
static double apply(Elementary function, double x, double e)
{
    static double (*const of_library[ELEMENTARY_COUNT])(double) = {
        [ELEMENTARY_EXP] = exp,   [ELEMENTARY_LOG] = log,   [ELEMENTARY_SIN] = sin,
        [ELEMENTARY_COS] = cos,   [ELEMENTARY_SINH] = sinh, [ELEMENTARY_COSH] = cosh,
        [ELEMENTARY_ATAN] = atan, [ELEMENTARY_ERF] = erf,   [ELEMENTARY_GAMMA] = tgamma,
        [ELEMENTARY_ABS] = fabs};
    switch (function) {
    case ELEMENTARY_TANH:
        return fabs(x) < 0.01 ? tanh(x) : 1 - 2 / (e + 1);
    case ELEMENTARY_RELU:
        return x < 0 ? 0 : x;
    case ELEMENTARY_SOFTPLUS:
        return x > 40 ? x : log1p(e);
    case ELEMENTARY_SIGMOID:
        return x > 40 ? 1 : e / (1 + e);
    default:
        return of_library[function] ? of_library[function](x) : sigmoid_derivative(e, function);
    }
}

static double power(double x, Exponent exponent, double size)
{
    double value = size == 1 ? x : size == 3 ? x * x * x : size == 0.5 ? sqrt(x) : pow(x, size);
    return exponent.negative ? 1 / value : value;
}

static double eigenvalue(const Instruction *instruction, const double *values)
{
    size_t order = instruction->matrix->order;
    g_autofree double *matrix = g_new0(double, order *order);
    for (size_t i = 0; i < order * order; i++) {
        matrix[i] = values[instruction->matrix->entries[i]];
        if (!isfinite(matrix[i]))
            return NAN;
    }
    jacobi_diagonalise(matrix, NULL, order);
    double largest = -INFINITY;
    for (size_t i = 0; i < order * order; i += order + 1)
        largest =
            fmax(largest, instruction->operation == OP_SPECTRAL ? fabs(matrix[i]) : matrix[i]);
    return largest;
}

static double evaluate(const Instruction *instruction, const double *values)
{
    const Register *operands = instruction->operands;
    double a = values[operands[0]], b = values[operands[1]];
    switch (instruction->operation) {
    case OP_COPY:
    case OP_DEFINED:
        return a;
    case OP_MEAN:
        return b;
    case OP_NEG:
        return -a;
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
    case OP_SCALE:
        return a * b;
    case OP_MUL_ADD:
    case OP_SCALE_ADD:
        return a * b + values[operands[2]];
    case OP_SQUARE:
        return a * a;
    case OP_POWER:
        return power(a, instruction->exponent, b);
    case OP_APPLY:
        return apply(instruction->detail, a, b);
    case OP_LOG_GAMMA:
        return log(tgamma(a));
    case OP_MAX:
        return a > b || isnan(a) ? a : b;
    case OP_SELECT:
        return isnan(a) ? a : values[operands[2 + (a > 0) - (a < 0)]];
    case OP_LAMBDA_MAX:
    case OP_SPECTRAL:
        return eigenvalue(instruction, values);
    default:
        return NAN;
    }
}

static void run(Machine *machine, const Instruction *instructions, size_t length)
{
    Approximator *approximator = (Approximator *)machine;
    for (const Instruction *next = instructions; length > 0; length--, next++) {
        if (next->operation == OP_LOOP)
            machine_run_loop(machine, next->loop);
        else
            approximator->values[next->result] = evaluate(next, approximator->values);
    }
}

/* NaN for what is no number but a range. */
static double middle(double lo, double hi)
{
    double value = lo / 2 + hi / 2;
    return hi - lo <= 1e-6 * (1 + fabs(value)) ? value : NAN;
}

static void set(Machine *machine, Register target, double lo, double hi)
{
    ((Approximator *)machine)->values[target] = middle(lo, hi);
}

static void load_row(Machine *machine, const Enumeration *enumeration, size_t row)
{
    Approximator *approximator = (Approximator *)machine;
    const double *cells = approximator->tape->rows[enumeration->index].cells;
    for (size_t i = 0; i < enumeration->count; i++)
        approximator->values[enumeration->targets[i]] = cells[row * enumeration->count + i];
}

static void resize(Machine *machine, size_t capacity)
{
    Approximator *approximator = (Approximator *)machine;
    approximator->values = g_renew(double, approximator->values, capacity);
}

static const MachineType approximate_type = {
    .lanes = 1, .run = run, .set = set, .load_row = load_row, .resize = resize};

static bool needs_quadrature(const Block *block)
{
    for (size_t i = 0; i < block->length; i++) {
        if (block->instructions[i].operation == OP_LOOP && block->instructions[i].loop->may_diverge)
            return true;
    }
    return false;
}

Approximator *approximator_new(const FastTape *tape)
{
    Approximator *approximator = g_new0(Approximator, 1);
    approximator->tape = tape;
    if (needs_quadrature(&tape->tape->main)) {
        approximator->encloser = fast_encloser_new(tape, isa_best());
        fast_encloser_set_accuracy(approximator->encloser, QUADRATURE_BITS);
        approximator->lanes = lanes_new(tape->tape->input_count + tape->tape->main.count);
        return approximator;
    }
    machine_init(&approximator->machine, &approximate_type, tape->tape);
    approximator->values[0] = 0;
    for (guint i = 0; i < tape->constants->len; i++) {
        FastConstant constant = g_array_index(tape->constants, FastConstant, i);
        set(&approximator->machine, constant.target, constant.lo, constant.hi);
    }
    return approximator;
}

void approximator_free(Approximator *approximator)
{
    if (!approximator)
        return;
    fast_encloser_free(approximator->encloser);
    free(approximator->lanes);
    g_free(approximator->machine.defects);
    g_free(approximator->values);
    g_free(approximator);
}

static void run_enclosed(Approximator *approximator, double *outputs, const double *point)
{
    const Tape *tape = approximator->tape->tape;
    Lanes *results = approximator->lanes + tape->input_count;
    for (size_t i = 0; i < tape->input_count; i++) {
        bool finite = isfinite(point[i]);
        lanes_fill(&approximator->lanes[i], finite ? point[i] : -INFINITY,
                   finite ? point[i] : INFINITY);
    }
    fast_encloser_run(approximator->encloser, results, approximator->lanes);
    for (size_t i = 0; i < tape->main.count; i++)
        outputs[i] = results[i].lo[0] / 2 + results[i].hi[0] / 2;
}

void approximator_run(Approximator *approximator, double *outputs, const double *point)
{
    const Tape *tape = approximator->tape->tape;
    if (approximator->encloser) {
        run_enclosed(approximator, outputs, point);
        return;
    }
    for (size_t i = 0; i < tape->input_count; i++)
        approximator->values[i + 1] = point[i];
    machine_run(&approximator->machine, &tape->main);
    for (size_t i = 0; i < tape->main.count; i++)
        outputs[i] = approximator->values[tape->main.outputs[i]];
}
