#include "expr/print_symbols.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *utf8, *latex;
} Symbol;

/* A letter's name is its command without the backslash. */
static const Symbol greek[] = {
    {"α", "\\alpha"},   {"β", "\\beta"},     {"γ", "\\gamma"},    {"δ", "\\delta"},
    {"ε", "\\epsilon"}, {"ζ", "\\zeta"},     {"η", "\\eta"},      {"θ", "\\theta"},
    {"ι", "\\iota"},    {"κ", "\\kappa"},    {"λ", "\\lambda"},   {"μ", "\\mu"},
    {"ν", "\\nu"},      {"ξ", "\\xi"},       {"π", "\\pi"},       {"ρ", "\\rho"},
    {"σ", "\\sigma"},   {"τ", "\\tau"},      {"υ", "\\upsilon"},  {"φ", "\\phi"},
    {"χ", "\\chi"},     {"ψ", "\\psi"},      {"ω", "\\omega"},    {"Γ", "\\Gamma"},
    {"Δ", "\\Delta"},   {"Θ", "\\Theta"},    {"Λ", "\\Lambda"},   {"Ξ", "\\Xi"},
    {"Π", "\\Pi"},      {"Σ", "\\Sigma"},    {"Φ", "\\Phi"},      {"Ψ", "\\Psi"},
    {"Ω", "\\Omega"},   {"ϑ", "\\vartheta"}, {"ς", "\\varsigma"},
};

static const Symbol signs[] = {
    {"∇", "\\nabla"},
    {"∂", "\\partial"},
    {"‖", "\\|"},
    {"∞", "\\infty"},
    {"≤", "\\le"},
    {"≥", "\\ge"},
    {"≠", "\\ne"},
    {"≈", "\\approx"},
    {"∼", "\\sim"},
    {"≡", "\\equiv"},
    {"→", "\\to"},
    {"↦", "\\mapsto"},
    {"⇒", "\\Rightarrow"},
    {"⇔", "\\Leftrightarrow"},
    {"∈", "\\in"},
    {"∉", "\\notin"},
    {"⊂", "\\subset"},
    {"⊆", "\\subseteq"},
    {"⪯", "\\preceq"},
    {"⪰", "\\succeq"},
    {"≳", "\\gtrsim"},
    {"≲", "\\lesssim"},
    {"−", "-"},
    {"±", "\\pm"},
    {"×", "\\times"},
    {"·", "\\cdot"},
    {"⋅", "\\cdot"},
    {"√", "\\surd"},
    {"∑", "\\sum"},
    {"∏", "\\prod"},
    {"∫", "\\int"},
    {"∀", "\\forall"},
    {"∃", "\\exists"},
    {"…", "\\dots"},
    {"⟨", "\\langle"},
    {"⟩", "\\rangle"},
    {"′", "{}'"},
    {"″", "{}''"},
    {"ℝ", "\\mathbb{R}"},
    {"ℕ", "\\mathbb{N}"},
    {"ℤ", "\\mathbb{Z}"},
    {"𝓛", "\\mathcal{L}"},
    {"ℓ", "\\ell"},
    {"µ", "\\mu"},
    {"ϕ", "\\phi"},
    {"ϵ", "\\epsilon"},
    {"ο", "o"},
    {"Ḟ", "\\dot F"},
    {"⁰", "{}^0"},
    {"¹", "{}^1"},
    {"²", "{}^2"},
    {"³", "{}^3"},
    {"⁴", "{}^4"},
    {"⁵", "{}^5"},
    {"⁶", "{}^6"},
    {"⁷", "{}^7"},
    {"⁸", "{}^8"},
    {"⁹", "{}^9"},
    {"⁻", "{}^-"},
    {"ᵖ", "{}^p"},
    {"ᵀ", "{}^\\top"},
    {"₀", "{}_0"},
    {"₁", "{}_1"},
    {"₂", "{}_2"},
    {"₃", "{}_3"},
    {"₄", "{}_4"},
    {"ᵢ", "{}_i"},
    {"ⱼ", "{}_j"},
    {"ₖ", "{}_k"},
    {"½", "\\tfrac12"},
    {"†", "\\dagger"},
    {"✓", "\\checkmark"},
    {"✗", "\\times"},
};

const char *greek_letter(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(greek); i++)
        if (g_str_equal(greek[i].latex + 1, name))
            return greek[i].utf8;
    return NULL;
}

static const char *find_latex(const Symbol *symbols, size_t count, gunichar symbol)
{
    for (size_t i = 0; i < count; i++)
        if (g_utf8_get_char(symbols[i].utf8) == symbol)
            return symbols[i].latex;
    return NULL;
}

const char *latex_symbol(gunichar symbol)
{
    const char *letter = find_latex(greek, G_N_ELEMENTS(greek), symbol);
    return letter ? letter : find_latex(signs, G_N_ELEMENTS(signs), symbol);
}

char **split_subscript(const char *name)
{
    size_t length = MAX(strcspn(name, "0123456789_["), *name ? 1u : 0u);
    g_autofree char *stem = g_strndup(name, length);
    GString *subscript = g_string_new(NULL);
    for (const char *c = name + length; *c; c++) {
        if (!strchr("_[] ", *c))
            g_string_append_c(subscript, *c);
        else if (subscript->len > 0 && strchr("_[", *c))
            g_string_append_c(subscript, ',');
    }
    const char *letter = greek_letter(stem);
    char **parts = g_new0(char *, 3);
    parts[0] = g_strdup(letter ? letter : stem);
    parts[1] = g_string_free(subscript, false);
    return parts;
}
