/** Reads squares from the keyboard for as long as the user likes, and says which are magic. */
public class MagicSquareDriver {
    public static void main(String[] args) {
        do {
            System.out.println("What size square?");
            Square square = new Square(Square.KEYBOARD.nextInt());
            square.readsquare();

            System.out.println();
            System.out.println(square);
            if (square.isMagic()) {
                System.out.println("It's a magic square!");
            } else {
                System.out.println("Sorry, not a magic square!");
            }
        } while (wantsAnother());
    }

    private static boolean wantsAnother() {
        System.out.println("Enter another? y/n");
        // Strings are compared with equals: == would ask whether they are the same object.
        return Square.KEYBOARD.next().equals("y");
    }
}
