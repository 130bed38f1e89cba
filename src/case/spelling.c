#include "case/spelling.h"

#include "case/source.h"

enum { LONGEST_WORD = 64 };

/* Insertions, deletions, changes and swaps of neighbours, without regard to case. */
static size_t edit_distance(const gunichar *a, size_t m, const gunichar *b, size_t n)
{
    size_t table[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= m; i++) {
        for (size_t j = 0; j <= n; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = MIN(MIN(table[i - 1][j], table[i][j - 1]) + 1,
                           table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, table[i - 2][j - 2] + 1);
            table[i][j] = best;
        }
    }
    return table[m][n];
}

static size_t lower_case(gunichar letters[LONGEST_WORD], const char *word)
{
    size_t count = 0;
    for (; *word && count < LONGEST_WORD; word = g_utf8_next_char(word))
        letters[count++] = g_unichar_tolower(g_utf8_get_char(word));
    return count;
}

/* Ties go to the first in the alphabet, so the order of offers does not matter. */
void spelling_offer(Spelling *spelling, const char *candidate)
{
    gunichar a[LONGEST_WORD], b[LONGEST_WORD];
    size_t m = lower_case(a, spelling->word), n = lower_case(b, candidate);
    size_t distance = edit_distance(a, m, b, n);
    if (distance > MAX(m, n) / 3)
        return;
    if (!spelling->nearest || distance < spelling->distance ||
        (distance == spelling->distance && strcmp(candidate, spelling->nearest) < 0))
        *spelling = (Spelling){spelling->word, candidate, distance};
}

const char *synonym_fix(const Synonym *synonyms, const char *word)
{
    g_autofree char *lower = g_utf8_strdown(word, -1);
    for (; synonyms && synonyms->words; synonyms++) {
        g_auto(GStrv) words = g_strsplit(synonyms->words, " ", 0);
        if (g_strv_contains((const char *const *)words, lower))
            return synonyms->fix;
    }
    return NULL;
}

void *spelling_suggest(Error *error, const Spelling *spelling, const Synonym *synonyms,
                       const char *otherwise)
{
    if (spelling->nearest && spelling->distance == 0 && spelling->word[1] != '\0')
        return suggest(error, "did you mean '%s'? Letter case matters", spelling->nearest);
    const char *fix = synonym_fix(synonyms, spelling->word);
    if (fix)
        return suggest(error, "%s", fix);
    if (spelling->nearest)
        return suggest(error, "did you mean '%s'?", spelling->nearest);
    return otherwise ? suggest(error, "%s", otherwise) : NULL;
}
