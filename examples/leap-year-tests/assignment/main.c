#include "leap.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        puts(is_leap(atoi(argv[i])) ? "yes" : "no");
    return 0;
}
