/* Bounds that grow with the distance from the centre of a ball. */
#pragma once
#include "base/flint.h"

enum { PROFILE_TERMS = 3 };

/* c_0 + c_1 s + c_2 s^2 for 0 <= s <= 1. Here s is the distance from the centre, in units of the
 * radius, counting only the variables on which the bounded expression depends. So for expressions
 * that share no variable the squares of their s add up, to at most 1. Operations allow aliasing. */
typedef struct {
    mag_struct c[PROFILE_TERMS];
} Profile;

void profile_init(Profile *z); /* to 0 */
void profile_clear(Profile *z);
#define LOCAL_PROFILE(name)                                                                        \
    __attribute__((cleanup(profile_clear))) Profile name;                                          \
    profile_init(&(name))

void profile_set(Profile *z, const Profile *x);
void profile_set_constant(Profile *z, const mag_t constant);
void profile_at_edge(mag_t value, const Profile *x); /* at s = 1 */
void profile_scale(Profile *z, const Profile *x, const mag_t factor);

/* Bounds on x + y, max(x, y), sqrt(x^2 + y^2) and x y. They are better if x and y are `apart`: they
 * bound expressions that share no variable. */
void profile_add(Profile *z, const Profile *x, const Profile *y, bool apart);
void profile_max(Profile *z, const Profile *x, const Profile *y);
void profile_hypot(Profile *z, const Profile *x, const Profile *y, bool apart);
void profile_mul(Profile *z, const Profile *x, const Profile *y, bool apart);

/* How far an expression with this bound on its gradient moves from its value at the centre. */
void profile_integrate(Profile *z, const Profile *slope, const mag_t radius);
