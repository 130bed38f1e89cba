#include "expr/domain.h"

#include "expr/transform.h"

static bool is_implied(Domain domain, Requirement requirement)
{
    /* With any sign allowed, a requirement says that an expectation or a derivative exists. */
    bool is_existence =
        requirement.signs == SIGNS_ANY && expr_has(requirement.value, HAS_EXPECT | HAS_PENDING);
    if (expr_is_valid(requirement.value) && !is_existence &&
        signs_within(requirement.value->signs, requirement.signs))
        return true;
    for (size_t i = 0; i < domain.count; i++) {
        if (domain.items[i].value == requirement.value &&
            signs_within(domain.items[i].signs, requirement.signs))
            return true;
    }
    return false;
}

Domain domain_join(Dag *dag, Domain first, Domain second)
{
    Requirement *items = NULL;
    Domain joined = first;
    for (size_t i = 0; i < second.count; i++) {
        if (is_implied(joined, second.items[i]))
            continue;
        if (!items) {
            joined.items = items = DAG_NEW(dag, Requirement, first.count + second.count - i);
            for (size_t j = 0; j < first.count; j++)
                items[j] = first.items[j];
        }
        items[joined.count++] = second.items[i];
    }
    return joined;
}

Domain domain_require(Dag *dag, Domain domain, Requirement requirement)
{
    return domain_join(dag, domain, (Domain){&requirement, 1});
}

Domain domain_in_branch(Dag *dag, Domain domain, Expr test, Signs signs)
{
    g_autofree Requirement *items = g_memdup2(domain.items, domain.count * sizeof(Requirement));
    for (size_t i = 0; i < domain.count; i++) {
        Signs wanted = items[i].signs;
        Expr harmless = expr_integer(dag, wanted & SIGNS_POSITIVE   ? 1
                                          : wanted & SIGNS_NEGATIVE ? -1
                                                                    : 0);
        items[i].value = expr_if(dag, test, signs, items[i].value, harmless);
    }
    return domain_join(dag, (Domain){0}, (Domain){items, domain.count});
}

Domain domain_substitute(Dag *dag, Domain domain, ExprList from, ExprList to)
{
    g_autofree Requirement *items = g_memdup2(domain.items, domain.count * sizeof(Requirement));
    for (size_t i = 0; i < domain.count; i++)
        items[i].value = expr_substitute(dag, items[i].value, from, to);
    return domain_join(dag, (Domain){0}, (Domain){items, domain.count});
}
