#include <stdio.h>
#include <string.h>

int main(void)
{
    static char text[10000];
    int lines = 0, words = 0;
    int characters = fread(text, 1, sizeof text - 1, stdin);
    for (int i = 0; i < characters; i++)
        lines += text[i] == '\n';
    if (characters > 0) {
        for (char *word = strtok(text, " \t\n"); word[0] != '\0'; word = strtok(NULL, " \t\n"))
            words++;
    }
    printf("%d %d %d\n", lines, words, characters);
    return 0;
}
