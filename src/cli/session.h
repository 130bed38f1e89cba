/* Runs a command on its operands, and writes the report and the certificate. */
#pragma once
#include "cli/arguments.h"

VerifyStatus session_run(Verify *verify, const Arguments *arguments);
