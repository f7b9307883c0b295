import java.util.Scanner;

public class Sum {
    static long total(Scanner input) {
        long total = 0;
        while (input.hasNextLong()) {
            total += input.nextLong();
        }
        return total;
    }

    public static void main(String[] args) {
        System.out.println(total(new Scanner(System.in)));
    }
}
