import java.util.Scanner;

public class Sum {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        long total = 0;
        while (input.hasNextLong()) {
            total += input.nextLong();
        }
        System.out.println(total);
    }
}
