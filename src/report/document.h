/* The parts of a report for reading, in any layout. */
#pragma once
#include "report/page.h"

/* A format's `add`, and the part of its `end` that writes the matrix. */
void document_add(Report *report, const Findings *findings);
void document_end(Report *report);

void write_verdicts(Page *page, const Findings *findings);
void write_expectations(Page *page, const Findings *findings);
void write_explanation(Page *page, const Findings *findings, const Statement *statement);
void write_table(Page *page, const Findings *findings);
void write_entry_explanation(Page *page, const Findings *findings, EntryKey key);
void write_box(Page *page, const Findings *findings);
void write_witness(Page *page, const Findings *findings);
void write_check(Page *page, const CertificateCheck *check);
void write_matrix(Page *page, const GArray *summaries);
