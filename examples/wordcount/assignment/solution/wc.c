/* Prints the number of lines, words and characters on standard input. */
#include <ctype.h>
#include <stdio.h>

int main(void)
{
    long lines = 0, words = 0, characters = 0;
    int previous = ' ';
    for (int c = getchar(); c != EOF; c = getchar()) {
        characters++;
        lines += c == '\n';
        words += isspace(previous) && !isspace(c);
        previous = c;
    }
    printf("%ld %ld %ld\n", lines, words, characters);
    return 0;
}
