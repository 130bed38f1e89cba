#include "base/signs.h"

Signs signs_negate(Signs x)
{
    return (x & SIGNS_ZERO) | (x & SIGNS_NEGATIVE ? SIGNS_POSITIVE : SIGNS_NONE) |
           (x & SIGNS_POSITIVE ? SIGNS_NEGATIVE : SIGNS_NONE);
}

Signs signs_add(Signs x, Signs y)
{
    Signs sum = (x & y) | (x & SIGNS_ZERO ? y : SIGNS_NONE) | (y & SIGNS_ZERO ? x : SIGNS_NONE);
    return x & signs_negate(y) & SIGNS_NONZERO ? SIGNS_ANY : sum;
}

Signs signs_multiply(Signs x, Signs y)
{
    return (x & SIGNS_ZERO) | (x & SIGNS_POSITIVE ? y : SIGNS_NONE) |
           (x & SIGNS_NEGATIVE ? signs_negate(y) : SIGNS_NONE);
}
