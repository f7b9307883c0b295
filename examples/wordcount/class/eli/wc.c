#include <ctype.h>
#include <stdio.h>

int main(void)
{
    int lines = 0, words = 0, characters = 0, in_word = 0;
    int c;
    while ((c = getchar()) != '\0') {
        characters++;
        if (c == '\n')
            lines++;
        if (isspace(c)) {
            in_word = 0;
        } else if (!in_word) {
            in_word = 1;
            words++;
        }
    }
    printf("%d %d %d\n", lines, words, characters);
    return 0;
}
