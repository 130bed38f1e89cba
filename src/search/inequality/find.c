#include "search/strategy.h"

void find_inequality(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    (void)ledger, (void)statement, (void)stage, (void)effort;
}
