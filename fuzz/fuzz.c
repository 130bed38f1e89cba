#include "fuzz.h"

#include "expr/print.h"

bool names_data_file(const uint8_t *bytes, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid((const char *)bytes, (gssize)length);
    g_autofree char *text = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    return strstr(text, "csv") || strstr(text, "libsvm");
}

void require_result_or_error(bool has_result, Error *error)
{
    g_assert(has_result == (error->message == NULL));
    if (has_result)
        return;
    g_autofree char *rendered = error_render(error);
    g_assert(g_utf8_validate(rendered, -1, NULL));
    error_clear(error);
}

static void require_built(Dag *dag, ExprList list, Domain domain)
{
    for (size_t i = 0; i < list.count; i++)
        g_assert(list.items[i]->kind != EXPR_FAILED);
    for (size_t i = 0; i < domain.count; i++)
        g_assert(domain.items[i].value->kind != EXPR_FAILED && domain.items[i].reason);
    g_assert(list.count == 0 || g_utf8_validate(expr_text(dag, list.items[0]), -1, NULL));
}

void fuzz_case(const char *text, size_t length)
{
    Deadline deadline = deadline_in(0, NULL);
    Error error = {0};
    g_autoptr(Model) model =
        model_parse("fuzz.case", text, length, &(Overrides){.deadline = &deadline}, &error);
    require_result_or_error(model, &error);
    if (!model)
        return;
    g_assert(model->parameters.count > 0 && model->center.count == model->parameters.count);
    require_built(model->dag, (ExprList){&model->loss, 1}, model->loss_domain);
    require_built(model->dag, model->gradient, model->gradient_domain);
    require_built(model->dag, model->step, model->step_domain);
    for (size_t i = 0; i < model->statement_count; i++) {
        const Statement *statement = &model->statements[i];
        g_assert(statement->lhs.count == statement->rhs.count);
        require_built(model->dag, statement->lhs, statement->domain);
        require_built(model->dag, statement->rhs, (Domain){0});
    }
    for (size_t i = 0; i < model->laws.count; i++) {
        const Law *law = &model->laws.items[i];
        require_built(model->dag, law->outcomes, (Domain){0});
        require_built(model->dag, law->arguments, (Domain){0});
        g_assert(!law->table ||
                 (law->table->rows > 0 && law->table->columns == law->variables.count));
    }
}
