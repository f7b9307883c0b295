#include <stdbool.h>

bool is_leap(int year);
