#include "leap.h"

#include <assert.h>

int main(void)
{
    assert(is_leap(1996));
    assert(!is_leap(1998));
    assert(!is_leap(2100));
    assert(is_leap(2400));
    return 0;
}
