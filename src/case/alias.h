/* Other ways to write what the language has, each with one clear meaning: ln, np.exp, ReLU, θ for
 * theta, w₁, e^x, w^T, E[x] and max{a, b}. A declared name always keeps its own meaning. */
#pragma once
#include "case/reader.h"

/* The plain form of the node, which the DAG owns; or the node itself. Its children stay as typed.
 */
const Syntax *alias_resolve(Reader *reader, const Scope *scope, const Syntax *syntax);
