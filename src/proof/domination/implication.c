#include "proof/domination/implication.h"

#include "proof/domination/constant.h"

static void add_constant(Conclusion *conclusion, Ledger *ledger, const char *name, Expr value)
{
    Dag *dag = ledger_dag(ledger);
    conclusion_add_constant(conclusion, dag, name, constant_above(dag, value, DIGITS_KEPT));
}

static void add_zero(Conclusion *conclusion, Ledger *ledger, const char *name)
{
    add_constant(conclusion, ledger, name, expr_integer(ledger_dag(ledger), 0));
}

static void copy_constants(Conclusion *conclusion, Ledger *ledger, StatementKind from)
{
    const Conclusion *source = ledger_conclusion(ledger, &ledger_model(ledger)->statements[from]);
    conclusion->constants = source->constants;
    conclusion->constant_count = source->constant_count;
    conclusion->best = source->best;
    conclusion->best_exact = source->best_exact;
}

static void holder_by_lipschitz(Conclusion *conclusion, Ledger *ledger)
{
    copy_constants(conclusion, ledger, STATEMENT_LIPSCHITZ);
}

static void lipschitz_by_holder(Conclusion *conclusion, Ledger *ledger)
{
    copy_constants(conclusion, ledger, STATEMENT_HOLDER);
}

static void l0_l1_by_lipschitz(Conclusion *conclusion, Ledger *ledger)
{
    add_constant(conclusion, ledger, "L0", ledger_constant(ledger, STATEMENT_LIPSCHITZ, "L"));
    add_zero(conclusion, ledger, "L1");
}

/* |grad F| = |E g| <= sqrt(E |g|^2). */
static Expr gradient_bound(Ledger *ledger)
{
    return expr_sqrt(ledger_dag(ledger), ledger_constant(ledger, STATEMENT_BOUNDED_MOMENT, "C0"));
}

static void lipschitz_by_l0_l1(Conclusion *conclusion, Ledger *ledger)
{
    Dag *dag = ledger_dag(ledger);
    Expr l0 = ledger_constant(ledger, STATEMENT_L0_L1, "L0");
    Expr l1 = ledger_constant(ledger, STATEMENT_L0_L1, "L1");
    add_constant(conclusion, ledger, "L",
                 expr_add(dag, l0, expr_mul(dag, l1, gradient_bound(ledger))));
}

static void holder_by_bounded_gradient(Conclusion *conclusion, Ledger *ledger)
{
    Dag *dag = ledger_dag(ledger);
    Expr spread = expr_mul(dag, expr_integer(dag, 2), gradient_bound(ledger));
    add_constant(conclusion, ledger, "L",
                 constant_geometric_mean(dag, ledger_constant(ledger, STATEMENT_LIPSCHITZ, "L"),
                                         spread, ledger_model(ledger)->alpha));
}

static void variance_by_moment(Conclusion *conclusion, Ledger *ledger)
{
    add_constant(conclusion, ledger, "C0", ledger_constant(ledger, STATEMENT_BOUNDED_MOMENT, "C0"));
}

static void affine_by_moment(Conclusion *conclusion, Ledger *ledger)
{
    variance_by_moment(conclusion, ledger);
    add_zero(conclusion, ledger, "C2");
}

static void affine_by_variance(Conclusion *conclusion, Ledger *ledger)
{
    add_constant(conclusion, ledger, "C0",
                 ledger_constant(ledger, STATEMENT_BOUNDED_VARIANCE, "C0"));
    add_constant(conclusion, ledger, "C2", expr_integer(ledger_dag(ledger), 1));
}

static void add_lower_bound(Conclusion *conclusion, Ledger *ledger, StatementKind from)
{
    conclusion_add_constant(conclusion, ledger_dag(ledger), "F_lb",
                            ledger_constant(ledger, from, "F_lb"));
}

static void smoothness_by_affine(Conclusion *conclusion, Ledger *ledger)
{
    add_constant(conclusion, ledger, "C0",
                 ledger_constant(ledger, STATEMENT_AFFINE_VARIANCE, "C0"));
    add_zero(conclusion, ledger, "C1");
    add_constant(conclusion, ledger, "C2",
                 ledger_constant(ledger, STATEMENT_AFFINE_VARIANCE, "C2"));
    add_lower_bound(conclusion, ledger, STATEMENT_A1);
}

/* The constants of A5 when its left side is at most `factor` times the right side of expected
 * smoothness, plus extra[0] + extra[1] (F - F_lb) + extra[2] |grad F|^2. */
static void add_a5_constants(Conclusion *conclusion, Ledger *ledger, Expr factor,
                             const Expr extra[3])
{
    static const char *const names[] = {"C0", "C1", "C2", "C3"};
    Dag *dag = ledger_dag(ledger);
    for (size_t i = 0; i < 3; i++) {
        Expr known = ledger_constant(ledger, STATEMENT_EXPECTED_SMOOTHNESS, names[i]);
        add_constant(conclusion, ledger, names[i + 1],
                     expr_add(dag, expr_mul(dag, factor, known), extra[i]));
    }
    add_lower_bound(conclusion, ledger, STATEMENT_EXPECTED_SMOOTHNESS);
}

/* The majorant of the local constant must be positive. */
static Expr positive_constant(Ledger *ledger, StatementKind from)
{
    Expr constant = ledger_constant(ledger, from, "L");
    return expr_is_zero(constant) ? expr_integer(ledger_dag(ledger), 1) : constant;
}

/* Any larger constant serves too. Without a C2 one is taken that leaves the C3 in force as it is,
 * so that the result can replace the constants in force. */
static void a5_by_lipschitz(Conclusion *conclusion, Ledger *ledger)
{
    Dag *dag = ledger_dag(ledger);
    Expr l = positive_constant(ledger, STATEMENT_LIPSCHITZ), zero = expr_integer(dag, 0);
    Expr held = ledger_constant(ledger, STATEMENT_A5, "C3");
    if (held && !expr_is_zero(held) &&
        expr_is_zero(ledger_constant(ledger, STATEMENT_EXPECTED_SMOOTHNESS, "C2")))
        l = constant_max(l, expr_power_si(dag, held, -1));
    add_a5_constants(conclusion, ledger, l, (Expr[]){zero, zero, expr_power_si(dag, l, -1)});
}

/* Young: G <= (1 - alpha)/2 + (1 + alpha)/2 E |g|^2. A step of length (|grad F|/L)^(1/alpha)
 * downhill shows alpha (|grad F|^(1 + alpha)/L)^(1/alpha) <= (1 + alpha) (F - F_lb). */
static void a5_by_holder(Conclusion *conclusion, Ledger *ledger)
{
    Dag *dag = ledger_dag(ledger);
    Expr alpha = ledger_model(ledger)->alpha, one = expr_integer(dag, 1);
    Expr half =
        expr_mul(dag, expr_fraction(dag, 1, 2), positive_constant(ledger, STATEMENT_HOLDER));
    Expr above = expr_add(dag, one, alpha), below = expr_sub(dag, one, alpha);
    add_a5_constants(conclusion, ledger, expr_mul(dag, half, above),
                     (Expr[]){expr_mul(dag, half, below), above, expr_integer(dag, 0)});
}

/* With K = max(L, 1) and r >= |grad F|, the left side is at most K r^2 + alpha |grad F|^2. */
static void a5_by_lipschitz_below_one(Conclusion *conclusion, Ledger *ledger)
{
    Dag *dag = ledger_dag(ledger);
    Expr k = constant_max(ledger_constant(ledger, STATEMENT_LIPSCHITZ, "L"), expr_integer(dag, 1));
    add_a5_constants(
        conclusion, ledger, k,
        (Expr[]){k, expr_integer(dag, 0), expr_add(dag, k, ledger_model(ledger)->alpha)});
}

#define GIVEN(...)                                                                                 \
    .premises = {__VA_ARGS__},                                                                     \
    .premise_count = sizeof((StatementKind[]){__VA_ARGS__}) / sizeof(StatementKind)

/* A2 or A3 stands among the premises wherever the conclusion needs the gradient to exist.
 * Certificates name a row by its number, so a new one goes last. */
const Implication implications[] = {
    {GIVEN(STATEMENT_LIPSCHITZ), STATEMENT_HOLDER, ALPHA_ONE, true,
     "at α = 1 the two statements are the same", holder_by_lipschitz},
    {GIVEN(STATEMENT_HOLDER), STATEMENT_LIPSCHITZ, ALPHA_ONE, true,
     "at α = 1 the two statements are the same", lipschitz_by_holder},
    {GIVEN(STATEMENT_LIPSCHITZ), STATEMENT_L0_L1, ALPHA_ANY, true, "‖∇²F‖ ≤ L wherever ∇²F exists",
     l0_l1_by_lipschitz},
    {GIVEN(STATEMENT_HOLDER), STATEMENT_A2, ALPHA_ANY, false,
     "a global Hölder constant serves on every ball", NULL},
    {GIVEN(STATEMENT_L0_L1), STATEMENT_A2, ALPHA_ANY, false,
     "a locally Lipschitz gradient is α-Hölder on every ball", NULL},
    {GIVEN(STATEMENT_L0_L1, STATEMENT_BOUNDED_MOMENT, STATEMENT_A3), STATEMENT_LIPSCHITZ, ALPHA_ANY,
     false, "‖∇F‖² = ‖E g‖² ≤ C0, so ‖∇²F‖ ≤ L0 + L1 √C0", lipschitz_by_l0_l1},
    {GIVEN(STATEMENT_LIPSCHITZ, STATEMENT_BOUNDED_MOMENT, STATEMENT_A3), STATEMENT_HOLDER,
     ALPHA_BELOW_ONE, false, "‖∇F‖² ≤ C0, and min(L d, 2 √C0) ≤ (L d)^α (2 √C0)^(1−α)",
     holder_by_bounded_gradient},
    {GIVEN(STATEMENT_BOUNDED_MOMENT), STATEMENT_BOUNDED_VARIANCE, ALPHA_ANY, true, "Var ≤ E‖g‖²",
     variance_by_moment},
    {GIVEN(STATEMENT_BOUNDED_MOMENT), STATEMENT_A4, ALPHA_ANY, false, "G ≤ (E‖g‖²)^((1+α)/2)",
     NULL},
    {GIVEN(STATEMENT_BOUNDED_VARIANCE, STATEMENT_A3), STATEMENT_AFFINE_VARIANCE, ALPHA_ANY, true,
     "E‖g‖² = Var + ‖∇F‖²", affine_by_variance},
    {GIVEN(STATEMENT_BOUNDED_MOMENT, STATEMENT_A2), STATEMENT_AFFINE_VARIANCE, ALPHA_ANY, true,
     "take C2 = 0", affine_by_moment},
    {GIVEN(STATEMENT_BOUNDED_MOMENT, STATEMENT_A3), STATEMENT_AFFINE_VARIANCE, ALPHA_ANY, true,
     "take C2 = 0", affine_by_moment},
    {GIVEN(STATEMENT_AFFINE_VARIANCE, STATEMENT_A1), STATEMENT_EXPECTED_SMOOTHNESS, ALPHA_ANY, true,
     "take C1 = 0", smoothness_by_affine},
    {GIVEN(STATEMENT_AFFINE_VARIANCE, STATEMENT_A2), STATEMENT_A4, ALPHA_ANY, false,
     "G ≤ (E‖g‖²)^((1+α)/2), and ∇F is bounded on every ball", NULL},
    {GIVEN(STATEMENT_EXPECTED_SMOOTHNESS, STATEMENT_A2), STATEMENT_A4, ALPHA_ANY, false,
     "G ≤ (E‖g‖²)^((1+α)/2), and F and ∇F are bounded on every ball", NULL},
    {GIVEN(STATEMENT_LIPSCHITZ, STATEMENT_EXPECTED_SMOOTHNESS), STATEMENT_A5, ALPHA_ONE, false,
     "take a global Lipschitz constant for 𝓛, and E‖g‖² for G", a5_by_lipschitz},
    {GIVEN(STATEMENT_HOLDER, STATEMENT_EXPECTED_SMOOTHNESS), STATEMENT_A5, ALPHA_BELOW_ONE, false,
     "take a global Hölder constant for 𝓛, and (E‖g‖²)^((1+α)/2) for G", a5_by_holder},
    {GIVEN(STATEMENT_LIPSCHITZ, STATEMENT_EXPECTED_SMOOTHNESS), STATEMENT_A5, ALPHA_BELOW_ONE,
     false, "take 𝓛 = max(L, 1) r^(1−α) and G = r^(1+α), where r² = 1 + E‖g‖² + ‖∇F‖²",
     a5_by_lipschitz_below_one},
};

const size_t implication_count = G_N_ELEMENTS(implications);

/* NULL unless the proof names a row that holds at the case's alpha. */
static const Implication *row_of(Ledger *ledger, const Proof *proof)
{
    slong index = 0;
    if (proof->hints.count != 1 ||
        !expr_get_integer(&index, proof->hints.items[0], 0, (slong)implication_count - 1))
        return NULL;
    AlphaRange excluded = expr_is_one(ledger_model(ledger)->alpha) ? ALPHA_BELOW_ONE : ALPHA_ONE;
    return implications[index].alpha == excluded ? NULL : &implications[index];
}

static const char *name_of(Ledger *ledger, StatementKind kind)
{
    return ledger_model(ledger)->statements[kind].name;
}

/* "a, b and c" for the premises other than `except`; NULL unless they are all proved. */
static const char *proved_premises(Ledger *ledger, const Implication *row, StatementKind except)
{
    const char *names[G_N_ELEMENTS(row->premises)];
    size_t count = 0;
    for (size_t i = 0; i < row->premise_count; i++) {
        if (row->premises[i] == except)
            continue;
        if (ledger_verdict(ledger, row->premises[i]) != VERDICT_PROVED)
            return NULL;
        names[count++] = name_of(ledger, row->premises[i]);
    }
    return dag_words(ledger_dag(ledger), names, count);
}

static bool check_implication(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                              const Proof *proof)
{
    const Implication *row = row_of(ledger, proof);
    if (!row || row->conclusion != statement->kind)
        return false;
    const char *premises = proved_premises(ledger, row, row->conclusion);
    if (!premises)
        return false;

    if (row->add_constants)
        row->add_constants(conclusion, ledger);
    Dag *dag = ledger_dag(ledger);
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason = dag_printf(dag, "from %s: %s", premises, row->argument);
    conclusion_add_step(conclusion, dag, dag_printf(dag, "Proved before: %s.", premises));
    conclusion_add_step(conclusion, dag, dag_printf(dag, "Then %s.", row->argument));
    return true;
}

static bool has_premise(const Implication *row, StatementKind kind)
{
    for (size_t i = 0; i < row->premise_count; i++)
        if (row->premises[i] == kind)
            return true;
    return false;
}

static bool check_contraposition(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                                 const Proof *proof)
{
    const Implication *row = row_of(ledger, proof);
    if (!row || !has_premise(row, statement->kind) ||
        ledger_verdict(ledger, row->conclusion) != VERDICT_REFUTED)
        return false;
    const char *others = proved_premises(ledger, row, statement->kind);
    if (!others)
        return false;

    Dag *dag = ledger_dag(ledger);
    conclusion->verdict = VERDICT_REFUTED;
    conclusion->reason =
        dag_printf(dag, "%s%s%sit would imply %s, which is refuted", *others ? "with " : "", others,
                   *others ? " " : "", name_of(ledger, row->conclusion));
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag, "If %s held, so would %s: %s.", statement->name,
                                   name_of(ledger, row->conclusion), row->argument));
    if (row->pointwise && row->premises[0] == statement->kind) {
        const Statement *refuted = &ledger_model(ledger)->statements[row->conclusion];
        const Witness *known = &ledger_conclusion(ledger, refuted)->witness;
        conclusion->witness = (Witness){.at = known->at,
                                        .to = known->to,
                                        .is_curve = known->is_curve,
                                        .integers = known->integers,
                                        .limit = known->limit};
    }
    return true;
}

static bool check_no_lower_bound(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                                 const Proof *proof)
{
    (void)proof;
    const Model *model = ledger_model(ledger);
    const Conclusion *a1 = ledger_conclusion(ledger, &model->statements[STATEMENT_A1]);
    if (a1->verdict != VERDICT_REFUTED)
        return false;

    /* A1 also fails if F is +inf somewhere, and then inf F may well be finite. */
    bool unbounded = g_strcmp0(a1->witness.limit, "-inf") == 0;
    if (statement->kind == STATEMENT_A5 || statement->kind == STATEMENT_EXPECTED_SMOOTHNESS)
        conclusion->reason = unbounded ? "F_lb does not exist: F is unbounded below"
                                       : "F − F_lb does not exist everywhere: A1 is refuted";
    else if (unbounded && statement->uses_infimum)
        conclusion->reason = "F_star does not exist: F is unbounded below";
    else
        return false;
    conclusion->verdict = VERDICT_REFUTED;
    conclusion_add_step(conclusion, model->dag,
                        dag_printf(model->dag, "A1 is refuted: %s.", a1->reason));
    return true;
}

const Rule rule_implication = {"implication", check_implication};
const Rule rule_contraposition = {"contraposition", check_contraposition};
const Rule rule_no_lower_bound = {"no_lower_bound", check_no_lower_bound};
