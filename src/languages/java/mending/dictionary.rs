//! The words of Java and of its library that beginners use.

use crate::languages::mending::names::Dictionary;

pub const PRIMITIVE_TYPES: &[&str] = &[
    "int", "long", "double", "float", "char", "boolean", "String",
];

pub static DICTIONARY: Dictionary = Dictionary {
    keywords: "abstract boolean break byte case catch char class continue default do double else enum \
        extends false final finally float for if implements import instanceof int interface long new \
        null package private protected public return short static super switch this throw throws true \
        try void while",
    library: "java javax util io awt swing lang text nio file event geom math time \
        ArrayList Arrays Boolean BufferedReader Character Collections Color Double Exception File \
        Graphics HashMap HashSet IOException InputStreamReader Integer JFrame JPanel LinkedList List \
        Map Math Object Override PrintWriter Random Scanner String StringBuilder System \
        MAX_VALUE MIN_VALUE PI abs add append asList ceil charAt clear close compareTo contains \
        containsKey drawLine drawOval drawRect drawString endsWith equals equalsIgnoreCase err exit \
        fill fillOval fillPolygon fillRect floor format get getHeight getMessage getWidth hasNext \
        hasNextDouble hasNextInt hasNextLine in indexOf isDigit isEmpty isLetter isLowerCase \
        isUpperCase keySet lastIndexOf length main max min next nextBoolean nextDouble nextFloat nextInt \
        nextLine nextLong out parseDouble parseInt peek pop pow print printf println push put random \
        readLine remove replace replaceAll reverse round set setColor setSize setVisible size sort \
        split sqrt startsWith substring toCharArray toLowerCase toString toUpperCase trim valueOf write",
    borrowed: &[
        ("and", "&&"),
        ("AND", "&&"),
        ("or", "||"),
        ("OR", "||"),
        ("not", "!"),
        ("elif", "else if"),
        ("elseif", "else if"),
        ("bool", "boolean"),
        ("const", "final"),
        ("None", "null"),
        ("foreach", "for"),
        ("System . println", "System.out.println"),
        ("System . print", "System.out.print"),
    ],
};

/// The classes that beginners forget to import, by package.
const IMPORTS: &[(&str, &str)] = &[
    (
        "java.util",
        "ArrayDeque ArrayList Arrays Calendar Collection Collections Comparator Date Deque HashMap \
         HashSet InputMismatchException Iterator LinkedHashMap LinkedHashSet LinkedList List \
         ListIterator Locale Map NoSuchElementException Objects Optional PriorityQueue Queue Random \
         Scanner Set Stack StringJoiner StringTokenizer TreeMap TreeSet Vector",
    ),
    (
        "java.io",
        "BufferedReader BufferedWriter File FileInputStream FileNotFoundException FileOutputStream \
         FileReader FileWriter IOException InputStream InputStreamReader OutputStream \
         OutputStreamWriter PrintStream PrintWriter Serializable",
    ),
    (
        "java.awt",
        "BasicStroke BorderLayout Canvas Color Container Dimension FlowLayout Font Graphics \
         Graphics2D GridLayout Point Polygon Rectangle",
    ),
    (
        "java.awt.event",
        "ActionEvent ActionListener KeyEvent MouseEvent MouseListener",
    ),
    ("java.math", "BigDecimal BigInteger RoundingMode"),
    ("java.nio.file", "Files Path Paths"),
    ("java.text", "DecimalFormat NumberFormat SimpleDateFormat"),
    ("java.time", "Duration LocalDate LocalDateTime LocalTime"),
    (
        "java.util.function",
        "BiFunction Consumer Function Predicate Supplier",
    ),
    ("java.util.regex", "Matcher Pattern"),
    ("java.util.stream", "Collectors IntStream Stream"),
    (
        "javax.swing",
        "JButton JComponent JFrame JLabel JOptionPane JPanel JTextField SwingUtilities",
    ),
];

pub fn packages_with(class: &str) -> impl Iterator<Item = &'static str> {
    let rows = IMPORTS.iter();
    rows.filter(move |(_, classes)| classes.split_whitespace().any(|known| known == class))
        .map(|(package, _)| *package)
}
