#include "proof/gloss.h"

#define GRADIENT "\\lVert\\nabla F\\rVert"
#define DIFFERENCE "$\\lVert\\nabla F(\\theta) - \\nabla F(\\phi)\\rVert"
#define MOMENT "$\\mathbb{E}\\lVert g\\rVert^2"
#define GAP "(F - F_{\\textup{lb}})"

const Gloss statement_glosses[STATEMENT_CONDITION] = {
    [STATEMENT_A1] = {"A1", "A1", "bounded below", "F is finite everywhere and F ≥ F_lb",
                      "$F$ is finite everywhere and $F \\ge F_{\\textup{lb}}$"},
    [STATEMENT_A2] =
        {"A2", "A2", "locally Hölder", "F is differentiable and ∇F is α-Hölder on every ball",
         "$F$ is differentiable and $\\nabla F$ is $\\alpha$-H\\\"older on every ball"},
    [STATEMENT_A3] = {"A3", "A3", "unbiased", "E g exists and equals ∇F everywhere",
                      "$\\mathbb{E}\\,g$ exists and equals $\\nabla F$ everywhere"},
    [STATEMENT_A4] = {"A4", "A4", "local moment", "G = E‖g‖^(1+α) is bounded on every ball",
                      "$G = \\mathbb{E}\\lVert g\\rVert^{1+\\alpha}$ is bounded on every ball"},
    [STATEMENT_A5] = {"A5", "A5", "joint growth",
                      "𝓛 G + α (‖∇F‖^(1+α) / 𝓛)^(1/α) ≤ C1 + C2 (F − F_lb) + C3 ‖∇F‖²",
                      "$\\mathcal{L}\\,G + \\alpha\\,(" GRADIENT "^{1+\\alpha}/\\mathcal{L})"
                      "^{1/\\alpha} \\le C_1 + C_2\\," GAP " + C_3\\," GRADIENT "^2$"},
    [STATEMENT_LIPSCHITZ] = {"lipschitz", "Lip", NULL, "‖∇F(θ) − ∇F(φ)‖ ≤ L ‖θ − φ‖",
                             DIFFERENCE " \\le L\\,\\lVert\\theta - \\phi\\rVert$"},
    [STATEMENT_HOLDER] = {"holder", "Hol", NULL, "‖∇F(θ) − ∇F(φ)‖ ≤ L ‖θ − φ‖^α",
                          DIFFERENCE " \\le L\\,\\lVert\\theta - \\phi\\rVert^\\alpha$"},
    [STATEMENT_L0_L1] = {"l0_l1", "L01", NULL, "∇F is locally Lipschitz and ‖∇²F‖ ≤ L0 + L1 ‖∇F‖",
                         "$\\nabla F$ is locally Lipschitz and "
                         "$\\lVert\\nabla^2 F\\rVert \\le L_0 + L_1\\," GRADIENT "$"},
    [STATEMENT_BOUNDED_MOMENT] = {"bounded_moment", "BM", NULL, "E‖g‖² ≤ C0", MOMENT " \\le C_0$"},
    [STATEMENT_BOUNDED_VARIANCE] = {"bounded_variance", "BV", NULL, "E‖g − E g‖² ≤ C0",
                                    "$\\mathbb{E}\\lVert g - \\mathbb{E}\\,g\\rVert^2 \\le C_0$"},
    [STATEMENT_AFFINE_VARIANCE] = {"affine_variance", "AV", NULL, "E‖g‖² ≤ C0 + C2 ‖∇F‖²",
                                   MOMENT " \\le C_0 + C_2\\," GRADIENT "^2$"},
    [STATEMENT_EXPECTED_SMOOTHNESS] = {"expected_smoothness", "ES", NULL,
                                       "E‖g‖² ≤ C0 + C1 (F − F_lb) + C2 ‖∇F‖²",
                                       MOMENT " \\le C_0 + C_1\\," GAP " + C_2\\," GRADIENT "^2$"},
    [STATEMENT_CONVEX] = {"convex", "Cvx", NULL, "F is finite everywhere and convex",
                          "$F$ is finite everywhere and convex"},
    [STATEMENT_P1] = {"P1", "P1", "positive steps", "every M_k is symmetric positive definite",
                      "every $M_k$ is symmetric positive definite"},
    [STATEMENT_P2] = {"P2", "P2", "power sum finite", "S = Σ λmax(M_k)^(1+α) < ∞",
                      "$S = \\sum_k \\lambda_{\\max}(M_k)^{1+\\alpha} < \\infty$"},
    [STATEMENT_P3] = {"P3", "P3", "sum infinite", "Σ λmin(M_k) = ∞",
                      "$\\sum_k \\lambda_{\\min}(M_k) = \\infty$"},
    [STATEMENT_P4] = {"P4", "P4", "conditioning", "λmax(M_k)^α κ(M_k) → 0",
                      "$\\lambda_{\\max}(M_k)^\\alpha\\,\\kappa(M_k) \\to 0$"},
};

const EntryGloss entry_glosses[ENTRY_COUNT] = {
    [ENTRY_L] = {"the α-Hölder constant of ∇F", "$L_R$"},
    [ENTRY_G] = {"sup E‖g‖^(1+α)", "$G_R$"},
    [ENTRY_GRAD] = {"sup ‖∇F‖", "$\\sup" GRADIENT "$"},
    [ENTRY_VARIANCE] = {"sup E‖g − E g‖²", "$\\sup\\operatorname{Var}$"},
    [ENTRY_F_MIN] = {"inf F", "$\\inf F$"},
    [ENTRY_F_MAX] = {"sup F", "$\\sup F$"},
    [ENTRY_DRIFT] = {"the constant of Lemma 8", "drift"},
    [ENTRY_GRADIENT_SUM] = {"the bound (88) on the weighted sum of E‖∇F‖²", "gradient sum"},
    [ENTRY_ESCAPE] = {"the bound (119) on the chance of a step from this ball past radius R + 1",
                      "escape"},
};

const char *best_name(const Statement *statement, const Conclusion *conclusion)
{
    if (statement->kind == STATEMENT_P2)
        return "S";
    if (statement->kind == STATEMENT_A1)
        return "F_star";
    return conclusion->constant_count ? conclusion->constants[0].name : "C";
}
