#include "leap.h"

bool is_leap(int year)
{
    return year % 100 == 0 ? year % 400 == 0 : year % 4 == 0;
}
