/* An integrand in coordinates that suit its linear forms. Private to law/gaussian. */
#pragma once
#include "law/law.h"

enum { MOVING_FORMS_LIMIT = 3 };

/* The standardised normal variables are U = (their part along the constant forms) + V. The first
 * part is written in the first carriers. V is normal, and independent of it and of other laws. */
typedef struct {
    Dag *dag;
    ExprList carriers;  /* independent standard normals: the U, in terms of the case's variables */
    ExprList residuals; /* symbols for V */
    GArray *basis;      /* of ExprList: rational, orthogonal, spanning the constant forms */

    size_t form_count; /* of the other forms: symbol k is the product of vector k and V */
    Expr symbols[MOVING_FORMS_LIMIT];
    ExprList vectors[MOVING_FORMS_LIMIT];

    Expr integrand; /* a polynomial in the residuals */
} Frame;

/* False unless the forms are fewer than the variables. The DAG owns the frame's parts. */
bool frame_of(Frame *frame, Dag *dag, Laws laws, Expr integrand);

/* `vector` without its parts along the basis. */
ExprList frame_project(const Frame *frame, ExprList vector);

/* a - factor b */
ExprList vector_less(Dag *dag, ExprList a, Expr factor, ExprList b);

/* The unit vector of a residual. */
ExprList frame_unit(const Frame *frame, Expr residual);
