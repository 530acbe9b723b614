// Puts the coefficients in the order of the threads that use them. A workgroup takes one row.

void run(uint group, uint thread) { arranged[group * THREADS + thread] = coefficients[gates[group * THREADS + thread]]; }
