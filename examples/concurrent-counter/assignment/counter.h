#pragma once

/* You write this. It adds one to the count, and any number of threads may call it at once. */
void counter_increment(void);

/* These two are in main.c. */
long count_read(void);
void count_write(long value);
