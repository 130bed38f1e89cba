/* Prints the verdicts of a case, and L on each of its balls.
 *
 *     cc bounds.c -o bounds $(pkg-config --cflags --libs verify)
 *     ./bounds poisson.case
 */
#include <stdio.h>
#include <verify/verify.h>

static void print_results(Verify *verify)
{
    static const char *const words[] = {"unknown", "proved", "refuted"};
    const char *name;
    for (size_t i = 0; (name = verify_statement(verify, i)); i++)
        printf("%s is %s\n", name, words[verify_verdict(verify, name)]);

    const char *radius;
    for (size_t row = 0; (radius = verify_radius(verify, row)); row++) {
        const VerifyEnclosure *entry = verify_entry(verify, row, "L");
        printf("%s <= L <= %s at radius %s\n", verify_lo_text(entry), verify_hi_text(entry),
               radius);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: bounds CASE\n", stderr);
        return VERIFY_BAD_INPUT;
    }
    Verify *verify = verify_new();
    VerifyStatus status = VERIFY_BAD_INPUT;
    if (verify_set(verify, "only", "A1,A2,A3,A4,L") && verify_load_file(verify, argv[1]))
        status = verify_run(verify);
    if (status == VERIFY_BAD_INPUT)
        fputs(verify_error(verify), stderr);
    else
        print_results(verify);
    verify_free(verify);
    verify_thread_cleanup();
    return (int)status;
}
