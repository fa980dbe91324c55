//! Each kind of slip is mended by one edit on its own line, after which the program is right again.

use crate::common::Course;

/// Each slip is a part of the `right` program, what is written instead, and a part of the edit's description.
fn assert_mended(language: &str, path: &str, right: &str, slips: &[(&str, &str, &str)]) {
    let check = r#"kind = 'run'
cases = [{ input = "3\n", expect = "Total: 6" }, { input = "0\n", expect = "none" }]"#;
    let course = Course::with_checks(&format!("language = '{language}'"), &[check]);
    for (index, (old, new, _)) in slips.iter().enumerate() {
        assert!(right.contains(old), "{old}");
        course.write(&format!("a/s{index}/{path}"), right.replacen(old, new, 1));
    }
    let result = course.grade().result;
    let mut wrong = Vec::new();
    for (index, (old, new, description)) in slips.iter().enumerate() {
        let repair = &result.student(&format!("s{index}"))["repair"];
        let line = 1 + right[..right.find(old).unwrap()].matches('\n').count();
        let edit = &repair["edits"][0];
        let is_described = edit["description"]
            .as_str()
            .is_some_and(|text| text.contains(description));
        if repair["score"] != 1
            || edit["line"] != line
            || !is_described
            || !repair["edits"][1].is_null()
        {
            wrong.push(format!(
                "{new:?} on line {line}: {} {}",
                repair["score"], repair["edits"]
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const JAVA: &str = r#"import java.util.Scanner;
public class Main {
    static int total(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += values[i];
        } // of the loop
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread.sleep(0);
        int count = new Scanner(System.in).nextInt();
        int[] values = new int[count];
        for (int k = 0; k < count; k++) {
            values[k] = (k + 1) * 2 - k - 1;
        }
        String label = "Total: " + total(values);
        if (count == 0 && label.charAt(0) == 'T') {
            System.out.println("none");
        } else if (label.length() >= 1) {
            System.out.println(label);
        }
    }
}
"#;

#[test]
fn slips_in_java() {
    assert_mended(
        "java",
        "Main.java",
        JAVA,
        &[
            ("sum = 0;", "sum = 0", "Add `;` at the end"),
            ("sum = 0;", "sum = 0:", "Write `;` in place of `:`"),
            ("int sum = 0", "sum = 0", "Declare `sum`"),
            ("int sum", "int summ", "Write `sum` in place of `summ`"),
            ("return sum", "retrun sum", "Write `return`"),
            ("return sum", "returnsum", "Write `return sum`"),
            ("} // of the loop", "", "to close `for (int i"),
            ("i++) {", "i++)", "Add `{`"),
            ("values[i];", "values[i];}", "Remove the `}`"),
            ("k++) {", "k++); {", "Remove the `;`"),
            (
                "int k = 0; k < count; k++",
                "int k = 0, k < count, k++",
                "three parts",
            ),
            ("(k + 1) * 2", "(k + 1 * 2", "Add `)` after `k + 1`"),
            ("println(label);", "println(label));", "Remove the `)`"),
            ("import java.util.Scanner;", "", "import java.util.Scanner;"),
            ("java.util", "java.utils", "Write `util`"),
            ("values.length", "values.length()", "Write `length` in"),
            ("label.length()", "label.length", "Write `length()` in"),
            ("label.charAt(0)", "label[0]", "Write `.charAt(0)`"),
            ("nextInt", "nextint", "Write `nextInt`"),
            (
                "System.out.println(\"none",
                "system.out.println(\"none",
                "Write `System`",
            ),
            ("String label", "string label", "Write `String`"),
            ("// of the loop", "# of the loop", "Write `//`"),
            ("String label", "label", "Declare `label`"),
            (
                "System.out.println(label)",
                "System out.println(label)",
                "Add `.`",
            ),
            ("int[] values = new", "int values = new", "Add `[]`"),
            (
                "System.out.println(label)",
                "println(label)",
                "Add `System.out.`",
            ),
            ("&&", "and", "Write `&&`"),
            ("count == 0", "count = 0", "Write `==`"),
            (">=", "=>", "Write `>=`"),
            ("else if", "elif", "Write `else if`"),
            ("new int", "int", "Add `new`"),
            ("'T'", "\"T\"", "Write `'T'`"),
            ("\"none\"", "'none'", "Write `\"none\"`"),
            ("\"none\"", "“none”", "curly quotes"),
            ("\"Total: \"", "\"Total: ", "closing `\"`"),
            ("\"Total: \" +", "\"Total: \"", "Add `+`"),
            (
                " throws InterruptedException",
                "",
                "`throws InterruptedException`",
            ),
            ("static int total", "int total", "Add `static`"),
            ("static int total", "static total", "Add `int`"),
        ],
    );
}

const PYTHON: &str = r#"def total(values):
    result = 0
    for value in values:
        result += value
    return result


count = int(input())
if count == 0 and True:
    print("none")
elif count > 0:
    print("Total:", total(range(count + 1)))
"#;

#[test]
#[ignore = "needs Python"]
fn slips_in_python() {
    assert_mended(
        "python",
        "main.py",
        PYTHON,
        &[
            ("in values:", "in values", "Add `:`"),
            ("def total", "total", "Add `def`"),
            ("return result", "retrun result", "Write `return`"),
            ("        result +=", "    result +=", "with 8 spaces"),
            ("    return", "     return", "with 4 spaces"),
            ("result = 0", "int result = 0", "Remove the `int`"),
            ("value in values", "value values", "Add `in`"),
            ("    return", "\treturn", "each tab"),
            ("input())", "input()", "Add `)` at the end"),
            ("== 0", "= 0", "Write `==`"),
            (" and ", " && ", "Write `and`"),
            ("elif", "else if", "Write `elif`"),
            ("print(\"none\")", "print \"none\"", "brackets"),
            ("\"none\"", "\"none'", "same quote"),
            ("\"Total:\",", "\"Total:\"", "Add `,`"),
        ],
    );
}

const C: &str = r#"#include <stdio.h>
#define FIRST 1
int main(void) {
    int count, sum = 0;
    scanf("%d", &count);
    for (int i = FIRST; i <= count; i++) {
        sum += i;
    } /* of the loop */
    if (sum % 7 == 0 && count < 1)
        printf("none\n");
    else
        printf("Total: %d\n", sum);
    return 0;
}
"#;

#[test]
fn slips_in_c() {
    assert_mended(
        "c",
        "main.c",
        C,
        &[
            ("stdio", "studio", "`<stdio.h>`"),
            ("#include", "include", "Add `#`"),
            ("FIRST 1", "FIRST = 1", "Remove the `=`"),
            ("sum = 0;", "sum = 0", "Add `;`"),
            ("sum += i;", "sum += i;4", "Remove the `4`"),
            ("\", &count", "\" &count", "Add `,`"),
            ("&count", "%count", "Write `&`"),
            ("} /* of the loop */", "", "to close `for"),
            ("7 == 0", "7 = 0", "Write `==`"),
            ("&&", "and", "Write `&&`"),
            ("count < 1)", "count < 1);", "Remove the `;`"),
            ("printf(\"none", "print(\"none", "Write `printf`"),
            ("\", sum", "\" sum", "Add `,`"),
        ],
    );
}

const CPP: &str = r#"#include <iostream>
#include <vector>
using namespace std;
struct Sum { int value = 0; };
int main() {
    int count;
    cin >> count;
    vector<Sum> sums(1);
    for (int i = 1; i <= count; i++) sums[0].value += i;
    if (count == 0) cout << "none" << endl;
    else cout << "Total: " << sums[0].value << endl;
}
"#;

#[test]
#[ignore = "needs a C++ compiler"]
fn slips_in_cpp() {
    assert_mended(
        "cpp",
        "main.cpp",
        CPP,
        &[
            ("#include <vector>", "", "#include <vector>"),
            ("using namespace std;", "", "using namespace std;"),
            ("0; };", "0; }", "Add `;`"),
            ("cin >>", "cin <<", "Write `>>`"),
            ("\"none\" << endl", "\"none\" << endll", "Write `endl`"),
            ("\"Total: \" <<", "\"Total: \"", "Add `<<`"),
        ],
    );
}
