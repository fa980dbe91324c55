/**
 * Stand-ins for the AWT and Swing classes that need a display. A submission's references to the real
 * ones are renamed to these, so each has the name and the commonly used members of its original. None
 * extends its original, whose constructor would throw. A member that is missing here shows as a
 * linkage error, which leaves the work for a person to mark.
 */
package grader.desktop;
