use super::trace;

/// This replaces the word `READ` in a method's body. It collects the square at `top` and `left`.
const READ: &str = "List<Integer> out = new ArrayList<>();
    for (int r = top; r < top + 3; r++) for (int c = left; c < left + 3; c++)
        if (at(r, c) != 0) out.add(at(r, c));
    return out;";

/// Lists the operators `/` and `%` that reach the result, and how many branches and tables do.
fn summary(body: &str, others: &str) -> String {
    let text = format!(
        "class A {{ static final int SIDE = 3; int[][] grid;
        int at(int r, int c) {{ return grid[r][c]; }}
        List<Integer> f(int n) {{ {} }} {others} }}",
        body.replace("READ", READ)
    );
    let file = crate::languages::java::test_file(&text);
    assert!(file.is_well_formed(), "{text}");
    let found = trace(&[&file], "A", &["f"], &[1, 2, 3, 4, 5, 6, 7, 8, 9]).unwrap();
    let operators: String = ["/", "%"]
        .into_iter()
        .filter(|operator| found.operators.contains(*operator))
        .collect();
    format!(
        "{operators} {} {}",
        found.branches.len(),
        found.tables.len()
    )
}

#[test]
fn a_formula_counts_wherever_it_is_written() {
    let formula = "int top = (n - 1) / SIDE * SIDE, left = (n - 1) % SIDE * SIDE;";
    let bodies = [
        format!("{formula} READ"),
        "n--; int top = n, left = n; top /= 3; top *= 3; left %= 3; left *= 3; READ".to_owned(),
        "int top = Math.floorDiv(n - 1, 3) * 3, \
            left = Math.floorMod(n - 1, 3) * 3; READ"
            .to_owned(),
        "int[] corner = {(n - 1) / 3 * 3, (n - 1) % 3 * 3}; \
            int top = corner[0], left = corner[1]; READ"
            .to_owned(),
        "int[] at = new int[2]; at[0] = (n - 1) / 3 * 3; at[1] = (n - 1) % 3 * 3; \
            int top = at[0], left = at[1]; READ"
            .to_owned(),
        "Point p = new Point((n - 1) / 3 * 3, (n - 1) % 3 * 3); \
            int top = p.x, left = p.y; READ"
            .to_owned(),
        format!("if (n < 1 || n > 9) throw new Error(); {formula} READ"),
        format!("if (n < 1 || n > grid.length) return null; {formula} READ"),
        format!("if (n > 9) n = 9; n = n < 1 ? 1 : n; {formula} READ"),
        format!("if (n == 5) System.out.println(n); {formula} READ"),
        format!("try {{ {formula} READ }} catch (Exception e) {{ return null; }}"),
        "int top = 0, left = 0; if (n >= 1 && n <= 9) { top = (n - 1) / 3 * 3; \
            left = (n - 1) % 3 * 3; } READ"
            .to_owned(),
        format!(
            "{formula} return IntStream.range(0, 9)\
            .map(k -> grid[top + k / 3][left + k % 3]).filter(v -> v > 0).boxed().toList();"
        ),
        format!(
            "{formula} var out = new ArrayList<Integer>(); \
            IntStream.range(top, top + 3)\
            .forEach(r -> Arrays.stream(grid[r], left, left + 3).forEach(out::add)); return out;"
        ),
        format!(
            "{formula} var out = new ArrayList<Integer>(); \
            for (int d : new int[] {{0, 1, 2}}) {{ int c = 0; \
            while (c < 3) out.add(grid[top + d][left + c++]); }} return out;"
        ),
        "var out = new ArrayList<Integer>(); for (int r = 0; r < 9; r++) { \
            if (r / 3 != (n - 1) / 3) continue;
            for (int c = 0; c < 9; c++) if (c / 3 == (n - 1) % 3) out.add(grid[r][c]); } \
                return out;"
            .to_owned(),
    ];
    for body in bodies {
        assert_eq!(summary(&body, ""), "/% 0 0", "{body}");
    }
    let with_helpers = [
        (
            "int top = down(n), left = across(n); READ",
            "int down(int b) { return (b - 1) / 3 * 3; } \
             int across(int b) { return (b - 1) % 3 * 3; }",
        ),
        (
            "find(n); READ",
            "int top, left; void find(int b) { this.top = (b - 1) / 3 * 3; \
                left = (b - 1) % 3 * 3; }",
        ),
        (
            "var all = new ArrayList<Integer>(); fill(all, (n - 1) / 3, (n - 1) % 3); return all;",
            "void fill(List<Integer> to, int a, int b) { \
                for (int k = 0; k < 9; k++) to.add(at(3 * a + k / 3, 3 * b + k % 3)); }",
        ),
        (
            "if (!valid(n)) return null; int top = (n - 1) / 3 * 3, left = (n - 1) % 3 * 3; READ",
            "boolean valid(int b) { return b > 0 && b < 10; }",
        ),
    ];
    for (body, others) in with_helpers {
        assert_eq!(summary(body, others), "/% 0 0", "{body}");
    }
}

#[test]
fn operators_that_do_not_shape_the_result_do_not_count() {
    let counting = "int top = 0, left = 0; for (int k = 1; k < n; k++) { left += 3; \
        if (left == 9) { left = 0; top += 3; } }";
    for no_effect in [
        "int a = n / 3, b = n % 3;",
        "System.out.println(n / 3 + n % 3);",
        "top += 0 * (n / 3 + n % 3);",
        "if (false) top = n / 3 + n % 3;",
    ] {
        assert_eq!(
            summary(
                &format!("{counting} {no_effect} READ"),
                "int unused(int b) { return b / 3 + b % 3; }"
            ),
            " 0 0",
            "{no_effect}"
        );
    }
    let walk = "var out = new ArrayList<Integer>(); for (int k = 0; k < 81; k++) \
        if (k / 27 * 3 + k % 9 / 3 + 1 == n) out.add(at(k / 9, k % 9)); return out;";
    assert_eq!(summary(walk, ""), " 0 0");
    assert_eq!(
        summary(
            "int top = (n - 1) / 3 * 3, left = (n - 1 - top) * 3; READ",
            ""
        ),
        "/ 0 0"
    );
}

#[test]
fn branches_and_tables_on_the_parameter_are_seen() {
    let row = "int top = (n - 1) / 3 * 3;";
    let cases = [
        (
            format!("{row} int left = n % 3; if (left == 0) left = 3; left = left * 3 - 3; READ"),
            "/% 1 0",
        ),
        (
            format!("{row} int left = n % 3 == 0 ? 6 : n % 3 * 3 - 3; READ"),
            "/% 1 0",
        ),
        (
            format!(
                "{row} int left; if (n % 3 == 0) left = 6; else if (n % 3 == 2) left = 3; \
                    else left = 0; READ"
            ),
            "/ 2 0",
        ),
        (
            format!(
                "{row} int left = 0; switch (n % 3) {{ case 1: break; case 2: left = 3; \
                    break; default: left = 6; }} READ"
            ),
            "/ 2 0",
        ),
        (
            format!(
                "{row} int left = switch (n % 3) {{ case 1 -> 0; case 2 -> 3; \
                default -> 6; }}; READ"
            ),
            "/ 2 0",
        ),
        (format!("{row} int left = across(n); READ"), "/ 2 0"),
        (
            "int[] starts = {0, 3, 6}; \
                int top = starts[(n - 1) / 3], left = starts[(n - 1) % 3]; READ"
                .to_owned(),
            "/% 0 2",
        ),
        (
            format!("{row} int left = List.of(6, 0, 3).get(n % 3); READ"),
            "/% 0 1",
        ),
        (format!("{row} int left = LEFT[n % 3]; READ"), "/% 0 1"),
    ];
    let others = "static int[] LEFT = {6, 0, 3}; int across(int b) { \
        if (b % 3 == 1) return 0; if (b % 3 == 2) return 3; return 6; }";
    for (body, expected) in cases {
        assert_eq!(summary(&body, others), expected, "{body}");
    }
}

#[test]
fn tracing_endless_recursion_ends() {
    assert_eq!(summary("return f(n / 2);", ""), "/ 0 0");
}
