#include "leap.h"

#include <assert.h>

int main(void)
{
    assert(is_leap(2020));
    assert(!is_leap(2018));
    assert(!is_leap(1800));
    assert(is_leap(1600));
    return 0;
}
