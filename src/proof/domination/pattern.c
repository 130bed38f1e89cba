#include "proof/domination/pattern.h"

#include "expr/transform.h"
#include "proof/inequality/scope.h"

typedef struct {
    const Model *model;
    ExprList names;
    GPtrArray *forms;
} Naming;

static Expr name_affine_form(ExprMap *map, Expr node, void *context)
{
    (void)map;
    Naming *naming = context;
    Dag *dag = naming->model->dag;
    if (!expr_has(node, HAS_PARAMETER))
        return node;
    if (node->kind == EXPR_EXPECT)
        return expr_failed(dag);
    if (!expr_is_affine_in(node, naming->model->parameters))
        return NULL;
    LOCAL_FMPQ(slope);
    for (guint i = 0; i < naming->forms->len; i++) {
        Expr offset = affine_offset(slope, dag, node, naming->forms->pdata[i]);
        if (offset)
            return expr_add(dag, expr_scale(dag, slope, naming->names.items[i]), offset);
    }
    if (naming->forms->len == naming->names.count)
        return expr_failed(dag);
    g_ptr_array_add(naming->forms, (gpointer)node);
    return naming->names.items[naming->forms->len - 1];
}

Pattern pattern_of(const Model *model, Expr e, ExprList names)
{
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    Naming naming = {model, names, forms};
    g_autoptr(ExprMap) map = expr_map_new(model->dag, name_affine_form, &naming);
    Expr outer = expr_map_apply(map, e);
    return (Pattern){outer, expr_list_of(model->dag, forms)};
}
