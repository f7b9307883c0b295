#include <criterion/criterion.h>
#include <criterion/new/assert.h>

int sum(const int *numbers, int count);

TestSuite(sum, .timeout = 3);

Test(sum, no_numbers) { cr_assert(eq(int, sum(NULL, 0), 0)); }
Test(sum, one_number) { cr_assert(eq(int, sum((int[]){7}, 1), 7)); }
Test(sum, several_numbers) { cr_assert(eq(int, sum((int[]){1, 2, 3}, 3), 6)); }
Test(sum, negative_numbers) { cr_assert(eq(int, sum((int[]){-4, 1}, 2), -3)); }
