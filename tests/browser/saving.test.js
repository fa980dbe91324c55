import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Course, enter, navigating, sees } from "./harness.js";

test("two tabs that type the same comment are shown the conflict, and either can win", async (t) => {
  const course = Course.graded(t);
  const [first, second] = [await course.openStudent("wrong"), await course.openStudent("wrong")];
  await second.fill("#comment-essay", "Second thoughts.");
  await enter(first, "#comment-essay", "First thoughts.");
  await enter(first, "#score-essay", "3");
  await sees(second, "#heading-essay", "3 / 5");
  assert.equal(await second.inputValue("#score-essay"), "3");
  assert.equal(await second.inputValue("#comment-essay"), "Second thoughts.");

  await second.locator("#comment-essay").blur();
  await sees(second, ".problem", "first-marker changed it to: First thoughts.");
  assert.match(course.read("marks.toml"), /First thoughts/);
  await second.click("text=Use mine");
  await sees(second, "#status", "Saved the comment");
  assert.match(course.read("marks.toml"), /Second thoughts/);

  await second.fill("#score-essay", "1");
  course.run("mark wrong essay 2 --by second-marker");
  await second.keyboard.press("Enter");
  await sees(second, ".problem", "second-marker changed it to: 2");
  await second.click("text=Keep theirs");
  await second.waitForFunction(() => document.querySelector("#score-essay").value === "2");
  assert.equal(await second.locator(".problem").count(), 0);
});

test("a save that fails is plain to see, and keeps what was typed", async (t) => {
  const course = Course.graded(t);
  const page = await course.openStudent("wrong");
  await page.keyboard.type("s50");
  await page.keyboard.press("Control+Enter");
  await sees(page, ".problem", "50 is more than `essay` is worth");
  await sees(page, "h1", "wrong");
  await enter(page, "#score-essay", "5");
  await page.locator(".problem").waitFor({ state: "detached" });

  fs.rmSync(course.path(".marks.toml.lock"));
  fs.mkdirSync(course.path(".marks.toml.lock"));
  await enter(page, "#comment-essay", "A long comment.");
  await sees(page, ".problem", "Not saved: the comment for essay of wrong");
  assert.equal(await page.inputValue("#comment-essay"), "A long comment.");
  fs.rmdirSync(course.path(".marks.toml.lock"));
  await page.click("text=Try again");
  await sees(page, "#status", "Saved the comment");
  assert.match(course.read("marks.toml"), /A long comment/);
});

test("after a crash and a restart, the marks are there and what was not saved is offered", async (t) => {
  const course = Course.graded(t);
  const page = await course.openStudent("wrong");
  await enter(page, "#score-essay", "4");
  await sees(page, "#status", "Saved the score");
  await course.stop("SIGKILL");
  await enter(page, "#comment-essay", "Typed too late.");
  await sees(page, ".problem", "You typed: Typed too late.");
  await page.close();

  await course.start(new URL(course.address).port);
  const again = await course.openStudent("wrong");
  assert.equal(await again.inputValue("#score-essay"), "4");
  await again.click("text=Try again");
  await sees(again, "#status", "Saved the comment");
  assert.equal(await again.inputValue("#comment-essay"), "Typed too late.");
});

test("a page says so when its work has been graded again", async (t) => {
  const course = Course.graded(t);
  const page = await course.openStudent("wrong");
  course.write("sum/wrong/main.py", "print(3)\n");
  course.run("run sum");
  await sees(page, ".problem", "This has been graded again");
  await enter(page, "#score-essay", "1");
  await sees(page, ".problem", "Other work has been graded");
  assert.equal(fs.existsSync(course.path("marks.toml")), false);
  await navigating(page, () => page.getByRole("button", { name: "Load it" }).click());
  await page.click("text=Try again");
  await sees(page, "#heading-essay", "1 / 5");
});

test("an export shows what will change, and downloads just that", async (t) => {
  const course = Course.graded(t);
  course.run("mark correct essay 5");
  const gradebook = "Student,ID,SIS Login ID,Sum (1)\nPoints Possible,,,30\nA,1,correct,7\nB,2,wrong,\n";
  course.write("book.csv", gradebook);
  const page = await course.open("export?assignment=sum");
  await page.setInputFiles("[name=gradebook]", course.path("book.csv"));
  await sees(page, ".problem", "is out of 30, but the marks are out of 15");
  await page.check("[name=scale]");
  await sees(page, "tbody tr", /correct\s*7\s*28/);
  await sees(page, ".concern", /marks are pending\s*wrong/);

  course.run("mark wrong essay 2");
  await page.click("text=Download the gradebook");
  await sees(page, ".problem", "The marks have changed");
  const download = async (label) => {
    const [file] = await Promise.all([page.waitForEvent("download"), page.click(`text=${label}`)]);
    return fs.readFileSync(await file.path(), "latin1");
  };
  const filled = gradebook.replace("correct,7", "correct,28").replace("wrong,", "wrong,4");
  assert.equal(await download("Download the gradebook"), filled);
  assert.match(await download("Download feedback.zip"), /^PK.*wrong\.html/s);
});

test("keys that are pressed while the next student loads mark nobody", async (t) => {
  const course = Course.graded(t);
  const page = await course.openStudent("correct");
  // All three arrive before the page can have changed.
  await navigating(page, () =>
    page.evaluate(() => {
      for (const key of "fu1") document.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }),
  );
  await sees(page, "#status", "did nothing");
  assert.match(course.read("marks.toml"), /points = 5/);
  assert.doesNotMatch(course.read("marks.toml"), /vague/);
});

test("full marks do not silently pass over another person's deduction", async (t) => {
  const course = Course.graded(t);
  const page = await course.openStudent("wrong");
  await page.route("**/revision", (route) => route.abort());
  course.run("mark wrong essay --deduct vague --by second-marker");
  await page.keyboard.press("f");
  await sees(page, ".problem", "second-marker changed it to: less vague");
  await page.click("text=Use mine");
  await sees(page, "#heading-essay", "5 / 5");
});
