#include "proof/rows/norm_jet.h"

#include "proof/rows/rows.h"
#include "proof/rows/scratch.h"

static void narrow_to(Interval *range, const Interval *middle, const mag_t distance)
{
    LOCAL_INTERVAL(reach);
    arf_set_mag(reach.hi, distance);
    arf_neg(reach.lo, reach.hi);
    interval_add(&reach, &reach, middle, ROWS_PRECISION);
    if (interval_intersect(&reach, &reach, range))
        interval_set(range, &reach);
}

NormJet *norm_jet_new(void)
{
    NormJet *jet = g_new0(NormJet, 1);
    interval_init(&jet->range);
    interval_init(&jet->center);
    return jet;
}

void norm_jet_free(NormJet *jet)
{
    interval_clear(&jet->range);
    interval_clear(&jet->center);
    profile_clear(&jet->size);
    profile_clear(&jet->slope);
    profile_clear(&jet->curvature);
    fmpz_clear(jet->variables);
    g_free(jet);
}

void norm_jet_set(NormJet *z, const NormJet *x)
{
    interval_set(&z->range, &x->range);
    interval_set(&z->center, &x->center);
    profile_set(&z->size, &x->size);
    profile_set(&z->slope, &x->slope);
    profile_set(&z->curvature, &x->curvature);
    z->regularity = x->regularity;
    fmpz_set(z->variables, x->variables);
}

void norm_jet_set_constant(NormJet *z, const Interval *value, Regularity regularity)
{
    LOCAL_MAG(size);
    profile_set_constant(&z->slope, size);
    profile_set_constant(&z->curvature, size);
    interval_get_mag(size, value);
    profile_set_constant(&z->size, size);
    interval_set(&z->range, value);
    interval_set(&z->center, value);
    z->regularity = regularity;
    fmpz_zero(z->variables);
}

void norm_jet_set_rational(NormJet *z, const fmpq_t value)
{
    LOCAL_INTERVAL(number);
    interval_set_fmpq(&number, value, ROWS_PRECISION);
    norm_jet_set_constant(z, &number, REGULARITY_SMOOTH);
}

void norm_jet_set_variable(NormJet *z, size_t index, const Interval *center, const mag_t length,
                           const mag_t own_radius, const mag_t radius)
{
    LOCAL_MAG(reach);
    norm_jet_set_constant(z, center, REGULARITY_SMOOTH);
    fmpz_setbit(z->variables, index);
    profile_set_constant(&z->slope, length);
    mag_mul(z->size.c + 1, length, radius);
    mag_mul(reach, length, own_radius);
    interval_set_entire(&z->range);
    narrow_to(&z->range, center, reach);
    norm_jet_reconcile(z, radius);
}

void norm_jet_set_unknown(NormJet *z)
{
    LOCAL_MAG(infinite);
    mag_inf(infinite);
    interval_set_entire(&z->range);
    interval_set_entire(&z->center);
    profile_set_constant(&z->size, infinite);
    profile_set_constant(&z->slope, infinite);
    profile_set_constant(&z->curvature, infinite);
    z->regularity = REGULARITY_UNKNOWN;
}

bool norm_jet_absorb(NormJet *z, const NormJet *x)
{
    LOCAL_FMPZ(shared);
    fmpz_and(shared, z->variables, x->variables);
    fmpz_or(z->variables, z->variables, x->variables);
    z->regularity = MIN(z->regularity, x->regularity);
    return fmpz_is_zero(shared);
}

void norm_jet_reconcile(NormJet *z, const mag_t radius)
{
    LOCAL_MAG(held);
    LOCAL_MAG(offered);
    LOCAL_INTERVAL(zero);
    profile_at_edge(held, &z->size);
    narrow_to(&z->range, &zero, held);
    if (z->regularity >= REGULARITY_LIPSCHITZ) {
        LOCAL_PROFILE(moved);
        profile_integrate(&moved, &z->slope, radius);
        profile_at_edge(offered, &moved);
        narrow_to(&z->range, &z->center, offered);
        interval_get_mag(moved.c, &z->center);
        profile_at_edge(offered, &moved);
        if (mag_cmp(offered, held) < 0) {
            profile_set(&z->size, &moved);
            mag_set(held, offered);
        }
    }
    /* A bound that grows from the centre is worth more than a constant that is a little lower. */
    interval_get_mag(offered, &z->range);
    mag_mul_ui_lower(held, held, 7);
    mag_mul_2exp_si(held, held, -3);
    if (mag_cmp(offered, held) < 0)
        profile_set_constant(&z->size, offered);
}

void norm_jet_add(NormJet *z, const NormJet *x)
{
    bool apart = norm_jet_absorb(z, x);
    interval_add(&z->range, &z->range, &x->range, ROWS_PRECISION);
    interval_add(&z->center, &z->center, &x->center, ROWS_PRECISION);
    profile_add(&z->size, &z->size, &x->size, apart);
    if (apart) { /* the gradients are orthogonal, and the Hessian is block diagonal */
        profile_hypot(&z->slope, &z->slope, &x->slope, true);
        profile_max(&z->curvature, &z->curvature, &x->curvature);
    } else {
        profile_add(&z->slope, &z->slope, &x->slope, false);
        profile_add(&z->curvature, &z->curvature, &x->curvature, false);
    }
}

/* Hess(z x) = z Hess x + x Hess z + grad z grad x^T + its transpose; apart, the last two together
 * have the norm of one. */
void norm_jet_mul(NormJet *z, const NormJet *x)
{
    bool apart = norm_jet_absorb(z, x);
    LOCAL_PROFILE(term);
    profile_mul(&z->curvature, &z->curvature, &x->size, apart);
    profile_mul(&term, &z->size, &x->curvature, apart);
    profile_add(&z->curvature, &z->curvature, &term, false);
    profile_mul(&term, &z->slope, &x->slope, apart);
    for (int copies = apart ? 1 : 2; copies > 0; copies--)
        profile_add(&z->curvature, &z->curvature, &term, false);

    profile_mul(&z->slope, &z->slope, &x->size, apart);
    profile_mul(&term, &z->size, &x->slope, apart);
    (apart ? profile_hypot : profile_add)(&z->slope, &z->slope, &term, false);
    profile_mul(&z->size, &z->size, &x->size, apart);
    interval_mul(&z->range, &z->range, &x->range, ROWS_PRECISION);
    interval_mul(&z->center, &z->center, &x->center, ROWS_PRECISION);
}
