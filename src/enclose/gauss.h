/* The error of Gauss's rule with four nodes, for the mean of f over [0, 1].
 *
 * Let c_m be the range of the Taylor coefficient f^(m)/m! there. The error is the integral of that
 * coefficient against Peano's kernel (1 - t)^m - m sum of w_j max(x_j - t, 0)^(m - 1). For m = 8
 * the kernel is positive, so the error lies in c_8/44100. For m < 8 it has mean 0, so the error is
 * at most the width of c_m times half the integral of its size; that is below 1/divisor. */
#pragma once

enum { GAUSS_REMAINDER_DIVISOR = 44100 };

static const struct {
    int order, divisor;
} gauss_kernels[] = {{1, 28}, {2, 360}, {4, 9800}, {6, 67000}};
