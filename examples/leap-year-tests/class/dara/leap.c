#include "leap.h"

bool is_leap(int year)
{
    return yaer % 4 == 0;
}
