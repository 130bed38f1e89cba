/* The program, run as a user would: each row is a shell command in a new folder. */
#include "support/suite.h"

#include <glib.h>
#include <string.h>
#include <sys/wait.h>

static const char setup[] =
    "scratch=$(mktemp -d) && cd \"$scratch\" && trap 'rm -rf \"$scratch\"' EXIT\n"
    "PATH='" PROGRAM_FOLDER "':$PATH; exec 2>&1; set -o pipefail\n"
    "printf 'const c = 1\\nparam x\\nrandom Z ~ rademacher\\nloss c*(x - Z)^2\\n' >m.case\n"
    "with() { cat m.case; echo \"$1\"; }\n"
    "printf 'param w[12]\\nloss sum(i in 1..11, sin(3*w[i]*w[i+1] + i))*cos(sum(w))\\n' "
    ">hard.case\n";

static const struct {
    const char *command;
    int status;
    const char *says;
} rows[] = {
    {"verify m.case", 0, "F = "},
    {"with 'expect A1 proved' | verify -", 0, "met: 1 of 1"},
    {"with 'expect A1 refuted' | verify -", 1, "A1 was expected refuted, but is proved"},
    {"printf 'param x\\nloss log(x)' | verify - --only A1", 0, "does not exist at θ = "},
    {"with 'claim low: F <= 1' | verify -", 1, "low was expected proved"},
    {"with 'expect A1 refuted' | verify table -", 0, "Bounds"},
    {"with 'expect A1 refuted' | verify - missing.case", 2, "missing.case"},
    {"with 'loss 2x' >bad.case; verify bad.case", 2, "bad.case:5:"},
    {"verify table hard.case --only L --radius 9 --time 0.2", 3, "not converged"},
    {"verify table m.case --set c=1/3 --only L --digits 2", 3, "0.67"},
    {"verify table m.case --set c=3 --only L --radius 5 --format csv", 0, "entry,L,5,,6,6,true"},
    {"verify - --alpha 1,1/2,1/4 --only A2 --format json <m.case | wc -l", 0, "3"},
    {"with \"title $(seq -s ' ' 40)\" >long.case; verify long.case m.case --only A1", 0,
     "  long  ✓"},
    {"verify m.case --explain bounded_moment", 0, "   1. "},
    {"verify table m.case --explain grad", 0, "lower bound is attained at"},
    {"verify eval m.case --box=-1:2 --format json", 0, "\"hess\": [[{\"lo\": \"2\""},
    {"verify eval m.case --box 2:1", 2, "error"},
    {"verify witness m.case bounded_moment --constants C0=1e6", 0, "bounded_moment fails"},
    {"verify witness m.case lipschitz --constants L=2", 3, "No witness"},
    {"printf 'param x\\nloss abs(x)' | verify witness - l0_l1 --constants L0=1", 3, "Reason: "},
    {"verify m.case --alpha 1,1/2 --certificate c >out && verify check c", 0, "It is accepted"},
    {"verify m.case --certificate c >out && head -c 500 c >d; verify check d", 1, "error"},
    {"verify check missing", 2, "error"},
    {"verify new n.case && verify n.case", 0, "met: 5 of 5"},
    {"verify new m.case; echo $?; grep -c rademacher m.case", 0, "exists\n2\n1"},
    {"verify m.case --output r.tex && head -1 r.tex", 0, "\\documentclass"},
    {"touch r; chmod 600 r; ln -s r l; verify m.case -o l; test -L l && test -s r && stat -c %a r",
     0, "600"},
    {"echo old >r; verify missing.case --output r; cat r", 0, "old"},
    {"echo old >r; verify m.case -o /dev/stdout >>r; verify m.case -o - >>r; grep -c -e old -e "
     "Bounds r",
     0, "3"},
    {"verify m.case --output m.case", 2, "is an input"},
    {"verify --certificate *.case", 2, "hard.case is an input"},
    {"printf 'x\\n1\\n2\\n' >d.csv; with 'random x2 ~ csv(\"d.csv\", x2 = \"x\")' >d.case;"
     "verify m.case d.case -o d.csv; echo $?; cat d.csv",
     0, "is an input, and would be overwritten\n2\nx\n1\n2"},
    {"verify m.case --output r.PDF", 2, "run pdflatex"},
    {"verify m.case --output r.pdf --format tex && head -1 r.pdf", 0, "\\documentclass"},
    {"verify m.case --json", 2, "did you mean --format json?"},
    {"verify m.case -j4", 2, "no option -j; did you mean --threads?"},
    {"verify m", 2, "did you mean m.case?"},
    {"verify run m.case", 2, "needs no command"},
    {"verify m.case --radius 1 2", 2, "by commas"},
    {"verify m.case --only a1", 2, "did you mean 'A1'?"},
    {"verify m.case --explain --threads 1", 2, "--explain needs KEY,... before --threads"},
    {"verify check m.case", 2, "is a case"},
    {"verify m.case --output no/r", 2, "cannot write no/r"},
    {"verify m.case >/dev/full", 2, "cannot write"},
    {"mkfifo p; cat p & verify m.case --output p; wait; test -p p", 0, "Bounds"},
    {"verify m.case | grep -c $'\\033'", 1, "0"},
    /* The signal is sent once the first line of progress shows that the search is running. */
    {"mkfifo e; verify table hard.case --only L --radius 9 --time 300 2>e & exec 3<e; read -r line "
     "<&3;"
     "kill -INT $!; wait $!",
     3, "stopped early"},
    {"verify", 2, "--help"},
    {"verify m.case --radios 2", 2, "no option --radios"},
    {"verify m.case --tol", 2, "needs a value"},
    {"verify m.case --tol 2", 2, "--tol needs a number"},
    {"verify m.case --format pdf", 2, "latex or html"},
    {"verify m.case --only A9", 2, "A9"},
    {"verify m.case --box 1", 2, "belongs to"},
    {"verify --help", 0, "Examples"},
    {"verify --help | wc -L | { read -r n; echo $((n <= 80)); }", 0, "1"},
    {"verify --version", 0, VERIFY_VERSION},
    {"for word in $(verify --help | grep -o -e '--[a-z-]*' | sort -u); do"
     "  for file in share/verify.1 share/verify.bash docs/command-line.md; do"
     "    tr -d '\\\\' <'" SOURCE_ROOT "'/$file | grep -c -e $word >n || echo $file lacks $word;"
     "  done; done | grep .; echo found $?",
     0, "found 1"},
    {"'" SOURCE_ROOT "/scripts/examples' --program '" PROGRAM_FOLDER "/verify'", 0, "commands ran"},
};

START_TEST(commands_end_as_documented)
{
    g_autofree char *script = g_strconcat(setup, rows[_i].command, NULL);
    char *arguments[] = {"bash", "-c", script, NULL};
    g_autofree char *output = NULL;
    int status = 0;
    ck_assert(g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                           &status, NULL));
    ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == rows[_i].status &&
                      strstr(output, rows[_i].says),
                  "`%s` ended with %d:\n%.2000s", rows[_i].command, WEXITSTATUS(status), output);
}
END_TEST

TEST_SUITE(program)
{
    tcase_add_loop_test(tests, commands_end_as_documented, 0, G_N_ELEMENTS(rows));
}
