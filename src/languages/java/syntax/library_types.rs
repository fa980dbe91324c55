//! The ancestry of the library's types that students' classes most often extend or implement.

/// Each row is some types, and all the public types that each of them names as its parents.
const PARENTS: &[(&[&str], &[&str])] = &[
    (
        &[
            "Object",
            "AutoCloseable",
            "Cloneable",
            "Comparable",
            "Comparator",
            "Iterable",
            "Iterator",
            "Runnable",
            "Serializable",
            "EventListener",
            "Map",
            "Accessible",
            "ImageObserver",
            "MenuContainer",
            "RootPaneContainer",
            "WindowConstants",
        ],
        &[],
    ),
    (
        &[
            "ActionListener",
            "ChangeListener",
            "ComponentListener",
            "ItemListener",
            "KeyListener",
            "MouseListener",
            "MouseMotionListener",
            "MouseWheelListener",
            "WindowListener",
        ],
        &["EventListener"],
    ),
    (&["KeyAdapter"], &["KeyListener"]),
    (
        &["MouseAdapter"],
        &["MouseListener", "MouseMotionListener", "MouseWheelListener"],
    ),
    (
        &["Component"],
        &["ImageObserver", "MenuContainer", "Serializable"],
    ),
    (&["Container"], &["Component"]),
    (&["Canvas"], &["Component", "Accessible"]),
    (&["JComponent"], &["Container"]),
    (&["Panel", "Window"], &["Container", "Accessible"]),
    (&["JPanel"], &["JComponent", "Accessible"]),
    (&["ItemSelectable", "SwingConstants"], &[]),
    (
        &["AbstractButton"],
        &["JComponent", "ItemSelectable", "SwingConstants"],
    ),
    (&["JButton"], &["AbstractButton", "Accessible"]),
    (&["JLabel"], &["JComponent", "SwingConstants", "Accessible"]),
    (&["Frame"], &["Window"]),
    (
        &["JFrame"],
        &["Frame", "RootPaneContainer", "WindowConstants"],
    ),
    (&["Applet"], &["Panel"]),
    (&["JApplet"], &["Applet", "RootPaneContainer"]),
    (&["Thread"], &["Runnable"]),
    (&["Closeable"], &["AutoCloseable"]),
    (&["Throwable"], &["Serializable"]),
    (&["Error", "Exception"], &["Throwable"]),
    (&["IOException", "RuntimeException"], &["Exception"]),
    (
        &[
            "ArithmeticException",
            "IllegalArgumentException",
            "IllegalStateException",
            "IndexOutOfBoundsException",
            "NoSuchElementException",
        ],
        &["RuntimeException"],
    ),
    (&["ListIterator"], &["Iterator"]),
    (&["Collection"], &["Iterable"]),
    (
        &["AbstractCollection", "List", "Queue", "Set"],
        &["Collection"],
    ),
    (&["AbstractList"], &["AbstractCollection", "List"]),
    (&["Deque"], &["Queue"]),
    (&["AbstractSequentialList"], &["AbstractList"]),
    (
        &["LinkedList"],
        &[
            "AbstractSequentialList",
            "Deque",
            "Cloneable",
            "Serializable",
        ],
    ),
    (&["AbstractMap"], &["Map"]),
    (&["HashMap"], &["AbstractMap", "Cloneable", "Serializable"]),
    (&["RandomAccess"], &[]),
    (
        &["ArrayList"],
        &["AbstractList", "Cloneable", "RandomAccess", "Serializable"],
    ),
];

/// Returns the parents of a library type, or `None` if they are not known.
pub fn parents_of(name: &str) -> Option<&'static [&'static str]> {
    let row = PARENTS.iter().find(|(types, _)| types.contains(&name));
    row.map(|(_, parents)| *parents)
}
