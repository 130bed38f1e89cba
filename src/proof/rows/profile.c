#include "proof/rows/profile.h"

#include "proof/rows/scratch.h"

void profile_init(Profile *z)
{
    for (int k = 0; k < PROFILE_TERMS; k++)
        mag_init(z->c + k);
}

void profile_clear(Profile *z)
{
    for (int k = 0; k < PROFILE_TERMS; k++)
        mag_clear(z->c + k);
}

void profile_set(Profile *z, const Profile *x)
{
    for (int k = 0; k < PROFILE_TERMS; k++)
        mag_set(z->c + k, x->c + k);
}

void profile_set_constant(Profile *z, const mag_t constant)
{
    mag_set(z->c, constant);
    mag_zero(z->c + 1);
    mag_zero(z->c + 2);
}

void profile_at_edge(mag_t value, const Profile *x)
{
    mag_add(value, x->c, x->c + 1);
    mag_add(value, value, x->c + 2);
}

void profile_scale(Profile *z, const Profile *x, const mag_t factor)
{
    for (int k = 0; k < PROFILE_TERMS; k++)
        mag_mul(z->c + k, x->c + k, factor);
}

/* Apart, with s^2 = p^2 + q^2: a p + b q <= hypot(a, b) s, and a p^2 + b q^2 <= max(a, b) s^2. */
void profile_add(Profile *z, const Profile *x, const Profile *y, bool apart)
{
    mag_add(z->c, x->c, y->c);
    (apart ? mag_hypot : mag_add)(z->c + 1, x->c + 1, y->c + 1);
    (apart ? mag_max : mag_add)(z->c + 2, x->c + 2, y->c + 2);
}

void profile_max(Profile *z, const Profile *x, const Profile *y)
{
    for (int k = 0; k < PROFILE_TERMS; k++)
        mag_max(z->c + k, x->c + k, y->c + k);
}

/* Term by term, by Minkowski. Apart, hypot(a p^k, b q^k) <= max(a, b) s^k for k >= 1. */
void profile_hypot(Profile *z, const Profile *x, const Profile *y, bool apart)
{
    for (int k = 0; k < PROFILE_TERMS; k++)
        (apart && k > 0 ? mag_max : mag_hypot)(z->c + k, x->c + k, y->c + k);
}

/* s^k <= s^2 for k >= 2. Apart, p q <= s^2 / 2. */
void profile_mul(Profile *z, const Profile *x, const Profile *y, bool apart)
{
    LOCAL_PROFILE(product);
    LOCAL_MAG(term);
    for (int i = 0; i < PROFILE_TERMS; i++) {
        for (int j = 0; j < PROFILE_TERMS; j++) {
            mag_mul(term, x->c + i, y->c + j);
            mag_mul_2exp_si(term, term, apart && i > 0 && j > 0 ? -1 : 0);
            mag_add(product.c + MIN(i + j, 2), product.c + MIN(i + j, 2), term);
        }
    }
    profile_set(z, &product);
}

void profile_integrate(Profile *z, const Profile *slope, const mag_t radius)
{
    LOCAL_PROFILE(integral);
    LOCAL_MAG(term);
    for (int k = 0; k < PROFILE_TERMS; k++) {
        mag_div_ui(term, slope->c + k, (ulong)k + 1);
        mag_add(integral.c + MIN(k + 1, 2), integral.c + MIN(k + 1, 2), term);
    }
    profile_scale(z, &integral, radius);
}
