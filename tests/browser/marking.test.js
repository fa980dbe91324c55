import assert from "node:assert/strict";
import { test } from "node:test";
import { Course, enter, navigating, pressToLeave, RIGHT, sees } from "./harness.js";

test("one criterion is marked across the class by keyboard", async (t) => {
  const course = Course.graded(t);
  const page = await course.open();
  await pressToLeave(page, "u");
  await sees(page, "h1", "correct");
  await sees(page, ".document", "One and two make three.");
  await page.keyboard.type("s4.5");
  await pressToLeave(page, "Control+Enter");

  await sees(page, "h1", "mistaken");
  await sees(page, ".done", "1 of 3 done");
  await page.keyboard.press("1");
  await page.keyboard.type("d1");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Name your variables.");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#heading-essay", "2 / 5");
  await pressToLeave(page, "u");

  await sees(page, "h1", "wrong");
  await page.keyboard.type("2cSee me.");
  await page.keyboard.press("Escape");
  await sees(page, "#status", "Saved the comment");
  await sees(page, ".done", "3 of 3 done");
  await page.getByRole("button", { name: "Edit the deduction: Name your" }).click();
  await sees(page, "output", "2 students");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("3\n");
  await sees(page, "#heading-essay", "2 / 5");
  await pressToLeave(page, "p");
  await sees(page, "#heading-essay", "0 / 5");

  await page.keyboard.press("z");
  await sees(page, "#heading-essay", "2 / 5");
  await page.keyboard.press("f");
  await sees(page, "#heading-essay", "5 / 5");
  await course.stop("SIGINT");
  assert.match(course.read("results/grades.csv"), /correct,13.5,.*\n.*mistaken,5,.*\n.*wrong,4,/);
  assert.match(course.read("results/feedback/sum/wrong.txt"), /Name your variables\.\s+Comment: See me\./);
});

test("a comment on lines is written, moved and removed, and an extension is given", async (t) => {
  const course = Course.graded(t);
  const page = await course.openStudent("correct");
  await page.keyboard.press("]");
  await sees(page, ".line .syntax-function", "print");
  await page.locator(".line small").nth(0).click();
  await page
    .locator(".line small")
    .nth(1)
    .click({ modifiers: ["Shift"] });
  await page.keyboard.type("Read the numbers.");
  await page.keyboard.press("Control+Enter");
  await sees(page, ".listing .comment", "Read the numbers.");
  assert.equal(await page.locator(".line.commented").count(), 2);

  await page.click("[data-edit-line-comment]");
  await page.fill("#line-comment [name=last]", "1");
  await page.keyboard.press("Enter");
  await sees(page, "#line-comments", "main.py, line 1");
  assert.equal(course.read("marks.toml").match(/line_comment/g).length, 1);
  await page.locator(".line small").nth(0).click();
  await page.keyboard.type("And check them.");
  await page.keyboard.press("Control+Enter");
  await sees(page, ".listing .comment", /Read the numbers\.\s+And check them\./);
  await page.click("[data-remove-line-comment]");
  await sees(page, "#status", "Saved the removal");
  assert.doesNotMatch(course.read("marks.toml"), /line_comment/);

  await sees(page, "#total", "9 / 15");
  await enter(page, "#extension", "2020-02-03 10:00");
  await sees(page, "#total", "10 / 15");
});

test("a group is decided and commented once, and returns only with new work", async (t) => {
  const course = Course.graded(t);
  course.run("mark wrong answers --comment Own.");
  const mistakes = await course.open("mistakes?assignment=sum");
  await mistakes.fill("[name=comment]", "Check the second number.");
  await mistakes.fill("[name=score]", "6");
  await mistakes.click("text=Give to the ticked");
  await sees(mistakes, ".member", "6 / 10 · Own. Check the second number.");

  const page = await course.open();
  await sees(page, "#queue-length", "5");
  const group = page.locator('.group[data-criterion=""]', { hasText: "more.rar" });
  await group.scrollIntoViewIfNeeded();
  await sees(group, ".evidence", "All the source");
  await group.getByRole("button", { name: "Decide" }).click();
  await group.waitFor({ state: "detached" });
  await sees(page, "#queue-length", "3");

  course.write("sum/wrong/main.py", RIGHT);
  course.run("run sum --times times.csv");
  await sees(group, ".member", "wrong");
  assert.equal(await group.locator(".member").count(), 1);
});

test("hidden names are on no page and in no address", async (t) => {
  const course = Course.graded(t);
  course.write("sum/mistaken/mistaken-essay.txt", "It is four.");
  course.run("run sum --times times.csv");
  const page = await course.open("class?assignment=sum");
  const links = await page.locator("tbody a").evaluateAll((all) => all.map((link) => link.href));
  await pressToLeave(page, "h");
  for (const address of [...links, course.address, page.url(), `${course.address}mistakes?assignment=sum`]) {
    await page.goto(address);
    const text = address + (await page.content());
    assert.match(text, /Student \d/);
    assert.doesNotMatch(text, /mistaken/);
  }
});

test("what a student wrote stays text", async (t) => {
  const course = Course.graded(t);
  const markup = `"'><img src=x onerror=alert(1)>`;
  course.write(`sum/${markup}/${markup}.py`, `print("""${markup}""") # </code><script>alert(2)</script>\n`);
  course.write(`sum/${markup}/${markup}.svg`, "<svg xmlns='http://www.w3.org/2000/svg' onload='alert(3)'/>");
  course.run("run sum");
  const page = await course.openStudent(markup);
  await sees(page, ".diff", markup);
  await sees(page, ".document", "onload=");
  await enter(page, "#comment-essay", `</textarea>${markup}`);
  await sees(page, "#status", "Saved the comment");
  await navigating(page, () => page.reload());
  assert.equal(await page.inputValue("#comment-essay"), `</textarea>${markup}`);
  assert.equal(await page.locator("img, body script").count(), 0);
  await page.goto(await page.getByText("Open in a tab").evaluate((link) => link.href));
  assert.equal(await page.locator("svg").count(), 0);
});
