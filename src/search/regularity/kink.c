#include "search/regularity/kink.h"
#include "calculus/assumption.h"
#include "calculus/singular.h"
#include "expr/transform.h"
#include "proof/regularity/region.h"
#include "search/regularity/outcomes.h"
#include "search/regularity/places.h"

/* The first two are for each base, the point from which a seam is sought. */
enum { CHECKS_LIMIT = 13, SEAMS_LIMIT = 400, BASES_LIMIT = 3 };
enum { ROWS_LIMIT = 300, DIRECTIONS_LIMIT = 2 };

typedef struct {
    Derived *derived;
    Calculus *calculus;
    Expr radius, alpha;
    Kink least;
    GArray *tried;
    int checks, seams;
    FoundKink found;
} Search;

static bool is_over(const Search *search)
{
    return search->found.kind != KINK_NONE || search->checks <= 0 || search->seams <= 0;
}

static Signs signs_of_room(const Search *search, ExprList place)
{
    if (!search->radius)
        return SIGNS_POSITIVE;
    return calculus_signs(search->calculus,
                          room_in_ball(derived_model(search->derived), search->radius, place));
}

static void try_place(Search *search, Expr seam, ExprList place)
{
    Calculus *calculus = search->calculus;
    Signs room =
        are_constants(calculus, place, place.count) ? signs_of_room(search, place) : SIGNS_ANY;
    Expr there = expr_substitute(calculus->dag, seam, calculus->parameters, place);
    if (room & SIGNS_NEGATIVE || holds_given(calculus, NULL, there, SIGNS_NONZERO))
        return;
    for (size_t i = 0, tried = 0; i < place.count && tried < DIRECTIONS_LIMIT && !is_over(search);
         i++) {
        if (!expr_depends_on(seam, calculus->parameters.items[i]) && !expr_is_zero(seam))
            continue;
        ExprList direction = unit_vector(calculus->dag, place.count, i, 1);
        Kink kind = check_kink(search->derived, place, direction, search->alpha);
        if (kind >= search->least && (room == SIGNS_POSITIVE || kind >= KINK_CORNER))
            search->found = (FoundKink){kind, place, direction};
        tried++;
        search->checks--;
    }
}

static void try_seam(Search *search, Expr seam, ExprList base)
{
    guint first = search->tried->len;
    search->seams--;
    add_zeros(search->tried, search->calculus->dag, seam, search->calculus->parameters, base);
    for (guint i = first; i < search->tried->len && !is_over(search); i++)
        try_place(search, seam, g_array_index(search->tried, ExprList, i));
}

/* Where the gradient is not known to be continuous comes first. */
static ExprList suspects(Derived *derived)
{
    Dag *dag = derived_model(derived)->dag;
    const Quantity *gradient = derived_gradient(derived);
    ExprList arguments = singular_arguments(dag, derived_objective(derived)->values.items[0]);
    g_autoptr(GPtrArray) seams = g_ptr_array_new();
    for (size_t i = 0; i < gradient->switches.count && seams->len < SEAMS_LIMIT; i++) {
        if (expr_has(gradient->switches.items[i].value, HAS_PARAMETER))
            array_push(seams, gradient->switches.items[i].value);
    }
    for (size_t i = 0; i < arguments.count && seams->len < SEAMS_LIMIT; i++)
        array_push_new(seams, arguments.items[i]);
    return expr_list_of(dag, seams);
}

static void try_suspects(Search *search, ExprList seams, ExprList base, size_t choices)
{
    for (size_t i = 0; i < seams.count; i++) {
        Expr seam = seams.items[i];
        for (size_t k = 0; k < (expr_has(seam, HAS_RANDOM) ? choices : 1) && !is_over(search); k++)
            try_seam(search, at_outcomes(search->calculus, seam, k), base);
    }
}

FoundKink find_kink(Derived *derived, Expr radius, Expr alpha, Kink least)
{
    const Model *model = derived_model(derived);
    const Quantity *objective = derived_objective(derived), *gradient = derived_gradient(derived);
    bool is_regular =
        least == KINK_JUMP
            ? objective->continuous
            : gradient->continuous &&
                  (least == KINK_CORNER || fmpq_cmp(gradient->holder->value, alpha->value) >= 0);
    if (objective->obstacle || is_regular)
        return (FoundKink){0};
    g_autoptr(GArray) bases = g_array_new(false, false, sizeof(ExprList)),
                      tried = g_array_new(false, false, sizeof(ExprList));
    Search search = {derived, derived_calculus(derived), radius, alpha, least, .tried = tried};
    Expr scale = radius ? expr_div(model->dag, radius, expr_integer(model->dag, 2))
                        : expr_integer(model->dag, 1);
    add_sample_places(bases, model->dag, model->center, scale);
    ExprList seams = suspects(derived);
    for (guint i = 0; i < MIN(bases->len, BASES_LIMIT); i++) {
        search.checks = CHECKS_LIMIT;
        search.seams = SEAMS_LIMIT;
        try_suspects(&search, seams, g_array_index(bases, ExprList, i),
                     radius && i == 0 ? ROWS_LIMIT : CHOICES_LIMIT);
    }
    return search.found;
}
