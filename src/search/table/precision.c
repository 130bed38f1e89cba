#include "search/table/precision.h"

#include "proof/table/cover.h"

#include <math.h>

enum {
    QUADRATURE_STEP = 9, /* bits: beyond the tolerance at first, and more with each try */
    DOUBLE_QUADRATURE_BITS = 42,
    BLUR_BITS = 5, /* rounding blocks the search once it is 2^-BLUR_BITS of the gap */
    PRECISION_FOR_MEANS = 256,
    PRECISION_FOR_THRESHOLDS = 1024,
};

Accuracy first_accuracy(const Effort *effort)
{
    int bits = QUADRATURE_STEP - ilogb(effort->tolerance);
    return (Accuracy){PRECISION_OF_DOUBLES,
                      CLAMP(bits, 2 * QUADRATURE_STEP, DOUBLE_QUADRATURE_BITS),
                      .deadline = effort->deadline};
}

static void set_width(arf_t width, const Summit *summit, slong doublings)
{
    arf_sub(width, summit->highest_hi, summit->highest_lo, 32, ARF_RND_CEIL);
    arf_mul_2exp_si(width, width, doublings);
}

bool is_blurred(const Summit *summit, const Standing *standing, const arf_t gap)
{
    LOCAL_ARF(width);
    LOCAL_ARF(reached);
    LOCAL_ARF(slack);
    set_width(width, summit, BLUR_BITS);
    if (standing->aim->threshold)
        arf_set(reached, summit->highest_hi);
    else
        arf_max(reached, standing->lo, summit->highest_lo);
    aim_target(slack, standing->aim, reached, standing->effort->tolerance);
    arf_sub(slack, slack, reached, 32, ARF_RND_FLOOR);
    return !arf_is_finite(width) || (arf_cmp(width, slack) > 0 && arf_cmp(width, gap) >= 0);
}

static bool shows_sharply(Crew *crew, const Summit *blurred, const Standing *standing)
{
    g_auto(Summit) probe;
    summit_init(&probe);
    summit_try(&probe, crew, &blurred->highest, 1);
    LOCAL_ARF(width);
    LOCAL_ARF(former);
    LOCAL_ARF(no_gap);
    set_width(width, &probe, BLUR_BITS);
    set_width(former, blurred, 0);
    return arf_is_finite(width) && arf_cmp(width, former) < 0 &&
           (standing->aim->threshold || !is_blurred(&probe, standing, no_gap));
}

/* Quadrature is made as accurate as doubles allow before precision rises. */
static bool sharpen(Accuracy *accuracy, bool has_means, slong limit)
{
    if (!has_means || accuracy->quadrature_bits >= DOUBLE_QUADRATURE_BITS)
        accuracy->precision *= 2;
    accuracy->quadrature_bits =
        MIN(accuracy->quadrature_bits + QUADRATURE_STEP, QUADRATURE_BITS_MOST);
    return accuracy->precision <= limit;
}

Crew *sharper_crew(const Crew *crew, const Summit *summit, const Standing *standing)
{
    bool has_means = crew->plan->jets.count > 0;
    slong limit = has_means                  ? PRECISION_FOR_MEANS
                  : standing->aim->threshold ? PRECISION_FOR_THRESHOLDS
                                             : COVER_PRECISION_MOST;
    Accuracy accuracy = crew->accuracy;
    while (sharpen(&accuracy, has_means, limit) && !deadline_passed(accuracy.deadline)) {
        g_autoptr(Crew) finer =
            crew_new(crew->dag, crew->plan, accuracy, standing->effort->arithmetic);
        if (shows_sharply(finer, summit, standing))
            return g_steal_pointer(&finer);
    }
    return NULL;
}
