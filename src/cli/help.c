#include "cli/help.h"

#include "cli/arguments.h"

static const char summary[] =
    "verify proves or refutes the assumptions behind SGD for a model, and encloses\n"
    "its constants. A case file gives the parameters, the random data and the loss.\n\n";

static const char examples[] =
    "\nExamples:\n"
    "  verify new my.case && verify my.case\n"
    "  verify my.case --explain A5\n"
    "  verify table my.case --only L,G --radius 1,2,4,8 --tol 1e-9\n"
    "  verify my.case --alpha 1,1/2,1/4\n"
    "  verify my.case --output my.tex && pdflatex my.tex\n"
    "  verify eval my.case --box=0:1,-2:2\n"
    "  verify witness my.case bounded_moment --constants C0=1e6\n"
    "  verify my.case --certificate my.proof && verify check my.proof\n"
    "\nExit status:\n"
    "  0  every claim and expect is met\n"
    "  1  one is contradicted, or a certificate is rejected\n"
    "  2  bad input or usage\n"
    "  3  one is undecided, a table is not converged, or no witness is found\n";

const char starter_case[] =
    "# One statement a line; only `param` and `loss` are required. Numbers are exact.\n"
    "title  Ridge regression with Gaussian noise\n"
    "\n"
    "# Parameters: `param a, b`, a vector `param w[4]`, a matrix `param W[2,3]`.\n"
    "# Indices start at 1.\n"
    "param  a, b\n"
    "\n"
    "# Constants, which `--set lambda=1` overrides.\n"
    "const  lambda = 1/10\n"
    "\n"
    "# Random data: finite {0: 1/4, 1: 3/4}, bernoulli(p), rademacher, binomial(n, p),\n"
    "# poisson(mean), geometric(p), uniform(a, b), normal(mean, sd), laplace(mean, scale),\n"
    "# exponential(rate), gamma(shape, rate), student(df), pareto(scale, shape), or a file:\n"
    "#   random (y, x) ~ csv(\"data.csv\", y = \"label\", x = rest)\n"
    "random X ~ uniform(-1, 1)\n"
    "random noise ~ normal(0, 1/2)\n"
    "let    Y = 2*X + 1 + noise\n"
    "\n"
    "# The loss of one sample. Its mean F and all derivatives are derived from it.\n"
    "loss   (a*X + b - Y)^2/2 + lambda*(a^2 + b^2)/2\n"
    "\n"
    "# The table has a row for each ball; the theorems need the step sizes, k = 0, 1, ...\n"
    "radius 1, 2, 4\n"
    "step   1/(k + 1)^0.75\n"
    "\n"
    "# Your own statements, for all parameters:\n"
    "claim  nonnegative: F >= 0\n"
    "#   condition strong_growth: E(norm(g)^2) <= C*norm(grad(F))^2 for some C\n"
    "\n"
    "# The exit status is 0 only if these hold, and every claim.\n"
    "expect A1, A2, A3, A4 proved\n";

static void append_option(GString *text, const VerifyOption *option)
{
    g_autofree char *usage = g_strjoin(" ", option->name, option->argument, NULL);
    g_string_append_printf(text, "  --%-17s%s%s\n", usage,
                           strlen(usage) > 16 ? "\n                     " : "", option->help);
}

char *help_text(void)
{
    GString *text = g_string_new(summary);
    g_string_append(text, "Usage:\n");
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        const CommandInfo *info = &commands[command];
        g_autofree char *usage =
            g_strconcat(info->name, *info->name ? " " : "", info->operands, NULL);
        g_string_append_printf(text, "  verify %-22s%s\n", usage, info->help);
    }
    g_string_append(text, "\nOptions:\n");
    for (size_t i = 0; verify_option(i); i++)
        append_option(text, verify_option(i));
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        append_option(text, &flags[flag]);
    return g_string_free(g_string_append(text, examples), false);
}
