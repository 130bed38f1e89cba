#include "proof/rows/noise.h"

#include "proof/rows/scratch.h"

static void noise_clear(void *pointer)
{
    Noise *noise = pointer;
    arb_mat_clear(noise->form);
    mag_clear(noise->error);
}

/* Remembered for each proof of the caps. */
static const AffineGradient *global_model(const RidgeProblem *problem, const Evidence *evidence)
{
    static const char key = 0;
    GHashTable **models = (GHashTable **)ledger_memo(problem->ledger, &key);
    if (!*models)
        *models = dag_adopt(ledger_dag(problem->ledger), g_hash_table_new(NULL, NULL),
                            (GDestroyNotify)g_hash_table_destroy);
    gpointer affine = g_hash_table_lookup(*models, evidence->caps);
    if (!affine) {
        Ball ball = evidence_ball(problem, evidence, NULL);
        affine = (gpointer)affine_gradient_new(&ball);
        g_hash_table_insert(*models, (gpointer)evidence->caps, affine);
    }
    return affine;
}

const Noise *noise_of(Ledger *ledger, StatementKind kind, const Evidence *evidence)
{
    const Model *model = ledger_model(ledger);
    bool is_variance = kind == STATEMENT_BOUNDED_VARIANCE;
    RidgeProblem problem;
    if (model->gradient.count ||
        !problem_on_ridges(&problem, ledger, is_variance ? ENTRY_VARIANCE : ENTRY_G,
                           expr_integer(model->dag, 1)) ||
        problem.target == TARGET_VALUE)
        return NULL;
    const AffineGradient *affine = global_model(&problem, evidence);
    if (!affine)
        return NULL;

    Noise *noise = dag_adopt(model->dag, DAG_NEW(model->dag, Noise, 1), noise_clear);
    slong order = (slong)model->parameters.count + 1;
    noise->problem = problem;
    noise->affine = affine;
    arb_mat_init(noise->form, order, order);
    (is_variance ? affine_variance : affine_second_moment)(noise->form, affine, model->batch);
    (is_variance ? affine_random_error : affine_total_error)(noise->error, affine);
    if (is_variance) { /* the errors of a batch are independent */
        LOCAL_MAG(root);
        mag_set_ui_lower(root, model->batch);
        mag_sqrt_lower(root, root);
        mag_div(noise->error, noise->error, root);
    }
    return noise;
}

void noise_bound(arf_t hi, const Noise *noise)
{
    size_t last = (size_t)arb_mat_nrows(noise->form) - 1;
    arf_pos_inf(hi);
    for (size_t j = 0; j < last; j++) {
        if (!_arb_vec_is_zero(matrix_at(noise->form, j, 0), (slong)last + 1))
            return;
    }
    LOCAL_MAG(root);
    LOCAL_MAG(size);
    arb_get_mag(root, matrix_at(noise->form, last, last));
    mag_sqrt(root, root);
    mag_add(root, root, noise->error);
    if (noise->problem.target == TARGET_VARIANCE && noise->affine->random &&
        noise->affine->random->overlap == 1)
        mag_min(root, root, noise->affine->random_size);
    mag_mul(size, root, root);
    arf_set_mag(hi, size);
}

bool noise_grows(const Noise *noise, size_t axis)
{
    return mag_is_finite(noise->error) && arb_is_positive(matrix_at(noise->form, axis, axis));
}

/* With k = 1 if there is no error, and else 2: E |g|^2 <= k (form + error^2), and
 * |E g|^2 >= mean_square / k - error^2. */
void noise_affine_gap(arb_mat_t gap, const Noise *noise, const fmpq_t c0, const fmpq_t c2)
{
    size_t last = (size_t)arb_mat_nrows(gap) - 1;
    slong k = mag_is_zero(noise->error) ? 1 : 2;
    LOCAL_ARB(factor);
    LOCAL_ARB(error);
    affine_mean_square(gap, noise->affine);
    arb_set_fmpq(factor, c2, ROWS_SUM_PRECISION);
    arb_mat_scalar_mul_arb(gap, gap, factor, ROWS_SUM_PRECISION);
    arb_mat_scalar_div_si(gap, gap, k, ROWS_SUM_PRECISION);
    arb_mat_scalar_addmul_si(gap, noise->form, -k, ROWS_SUM_PRECISION);

    arb_ptr corner = matrix_at(gap, last, last);
    arf_set_mag(arb_midref(error), noise->error);
    arb_sqr(error, error, ROWS_PRECISION);
    arb_add_si(factor, factor, k, ROWS_SUM_PRECISION);
    arb_submul(corner, factor, error, ROWS_SUM_PRECISION);
    arb_set_fmpq(factor, c0, ROWS_SUM_PRECISION);
    arb_add(corner, corner, factor, ROWS_SUM_PRECISION);
}
