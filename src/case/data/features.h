/* From the cells that were read to a law and its variables. */
#pragma once
#include "case/data/cells.h"
#include "case/data/selection.h"
#include "case/random.h"

/* Adds the law, and declares the line's names. It uses up the cells. False on bad input. */
bool features_declare(const RandomLine *line, const Sheet *sheet, Cells *cells,
                      const GArray *picks);
