/* Arithmetic on bounds for a function, its gradient and its Hessian on a ball. */
#pragma once
#include "interval/interval.h"
#include "proof/rows/profile.h"

typedef struct {
    Interval range, center;         /* contain its values on the ball, and at the centre */
    Profile size, slope, curvature; /* bound its absolute value, gradient and Hessian */
    Regularity regularity;
    fmpz_t variables; /* bit j: it depends on z_j */
} NormJet;

NormJet *norm_jet_new(void);
void norm_jet_free(NormJet *jet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NormJet, norm_jet_free)

void norm_jet_set(NormJet *z, const NormJet *x);
void norm_jet_set_constant(NormJet *z, const Interval *value, Regularity regularity);
void norm_jet_set_rational(NormJet *z, const fmpq_t value);
void norm_jet_set_unknown(NormJet *z);

/* center + length z_index, where |z_index| <= own_radius and |z| <= radius. */
void norm_jet_set_variable(NormJet *z, size_t index, const Interval *center, const mag_t length,
                           const mag_t own_radius, const mag_t radius);

/* Gives z the variables of x too, and no more than its regularity. Returns whether they were apart:
 * they shared no variable. */
bool norm_jet_absorb(NormJet *z, const NormJet *x);

/* z += x and z *= x, for two different jets. */
void norm_jet_add(NormJet *z, const NormJet *x);
void norm_jet_mul(NormJet *z, const NormJet *x);

/* The range, the size and, by the mean value theorem, the slope each improve the others. */
void norm_jet_reconcile(NormJet *z, const mag_t radius);
