#include <ctype.h>
#include <stdio.h>

int main(void)
{
    int lines = 0, words = 0, characters = 0;
    int c;
    while ((c = getchar()) != EOF) {
        characters++;
        if (c == '\n')
            lines++;
        if (isspace(c))
            words++;
    }
    printf("%d %d %d\n", lines, words, characters);
    return 0;
}
