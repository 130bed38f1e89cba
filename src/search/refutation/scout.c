#include "search/refutation/scout.h"

#include "enclose/approx.h"

enum { INSTRUCTIONS_PER_WORK = 150, WORK_LIMIT = 2000000 };

struct Scout {
    FastTape *tape;
    Approximator *approximator;
    int64_t work;
};

Scout *scout_new(Hunt *hunt, ExprList inputs, ExprList outputs)
{
    Scout *scout = g_new0(Scout, 1);
    scout->tape = fast_tape_new(hunt->dag, hunt->model->laws, inputs, outputs);
    scout->approximator = approximator_new(scout->tape);
    scout->work = 1 + (int64_t)(fast_tape_cost(scout->tape) / INSTRUCTIONS_PER_WORK);
    return scout;
}

void scout_free(Scout *scout)
{
    approximator_free(scout->approximator);
    fast_tape_free(scout->tape);
    g_free(scout);
}

bool scout_run(Scout *scout, Hunt *hunt, double *outputs, const double *point)
{
    if (hunt_is_over(hunt) || scout->work > (hunt->thorough ? WORK_LIMIT : hunt->budget.work))
        return false;
    budget_spend(&hunt->budget, scout->work);
    approximator_run(scout->approximator, outputs, point);
    return true;
}
