/* The back end that runs a tape on Arb, one box at a time. */
#pragma once
#include "enclose/machine.h"

Machine *arb_machine_new(const Tape *tape);
void arb_machine_free(Machine *machine);

/* Sets the precision, and the accuracy (0: to follow the precision). If that changes anything, it
 * loads the numbers and returns true: the tape's constants are then to be computed. */
bool arb_machine_prepare(Machine *machine, slong prec, int accuracy);

Interval *arb_machine_register(Machine *machine, Register index);
