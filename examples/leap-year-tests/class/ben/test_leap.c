#include "leap.h"

#include <assert.h>

int main(void)
{
    assert(is_leap(2024));
    assert(!is_leap(2022));
    return 0;
}
