#include "law/law.h"

const Law *laws_find(Laws laws, Expr variable, size_t *column)
{
    for (size_t i = 0; i < laws.count; i++) {
        ExprList variables = laws.items[i].variables;
        for (size_t j = 0; j < variables.count; j++) {
            if (variables.items[j] != variable)
                continue;
            if (column)
                *column = j;
            return &laws.items[i];
        }
    }
    return NULL;
}
