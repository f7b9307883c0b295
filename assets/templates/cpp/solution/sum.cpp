#include <iostream>

int main()
{
    long total = 0;
    for (long number = 0; std::cin >> number;)
        total += number;
    std::cout << total << '\n';
}
