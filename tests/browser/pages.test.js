import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { Course, navigating, REPOSITORY, sees } from "./harness.js";

function gradedSamples(t) {
  const course = new Course(t);
  const folders = [
    "rubrics",
    "reference",
    "submissions/hw3/fixed-pixels",
    "submissions/hw3/odd-names",
    "submissions/magic-square/missing-semicolon",
  ];
  for (const folder of folders) fs.cpSync(path.join(REPOSITORY, folder), course.path(folder), { recursive: true });
  course.run("run submissions");
  return course;
}

test("the report leads to the evidence, drawings enlarge, and a decided flag goes", async (t) => {
  const course = gradedSamples(t);
  const page = await course.openFile("results/report.html");
  const countItems = () => page.locator("#needs .names a").count();
  const itemCount = await countItems();
  assert.equal(await page.textContent(".count"), String(itemCount));
  await navigating(page, () => page.locator(".concern", { hasText: "300×700" }).getByRole("link").click());
  const drawings = page.locator(":target .drawings", { hasText: "The student's, after resizing to 300×700" });
  const height = async () => (await drawings.locator("img").last().boundingBox()).height;
  await drawings.click();
  assert.ok((await height()) > 600);
  await drawings.click();
  assert.ok((await height()) < 300);
  assert.doesNotMatch(await page.textContent("main"), /yours/i);

  course.run("mark fixed-pixels q6c 5");
  await navigating(page, () => page.goBack());
  await page.reload();
  assert.equal(await countItems(), itemCount - 2);
});

test("the table keeps its order and its filter after Back", async (t) => {
  const course = Course.graded(t);
  course.run("mark correct essay 4");
  const page = await course.openFile("results/report.html");
  const names = () => page.locator(".class-table tbody a:visible").allTextContents();
  await page.getByRole("searchbox").fill("pending");
  await page.getByRole("button", { name: "Student" }).dblclick();
  assert.deepEqual(await names(), ["wrong", "mistaken"]);
  await navigating(page, () => page.locator(".class-table").getByRole("link", { name: "wrong" }).click());
  await page.goBack();
  await sees(page, "output", "2 of 3");
  assert.deepEqual(await names(), ["wrong", "mistaken"]);
});

test("a student's page explains its marks, symbols and comments", async (t) => {
  const course = Course.graded(t);
  const extra = "[[criterion]]\nid = 'bonus'\npoints = 1\nextra = true\n";
  const check = 'check = [{ kind = "run", compare = "exact", cases = [{ input = "", expect = "4\\t4\\n" }] }]\n';
  course.write("rubrics/sum.toml", course.read("rubrics/sum.toml") + extra + check);
  course.run("run sum");
  course.run("mark wrong answers 10");
  course.run("mark wrong essay 4 --comment Close.");
  const page = await course.openFile("results/feedback/sum/wrong.html");
  assert.deepEqual(await page.locator("h3 .symbol").allTextContents(), ["✓", "◐", "○"]);
  assert.equal(await page.locator(".symbol.failed:visible").count(), 0);
  await sees(page, ".comment", /Marker's comment\s*Close\./);
  await sees(page, ".label", "→ is a tab");
});

test("a compiler's error has a caret and leads to its line", async (t) => {
  const course = new Course(t);
  const check = "check = [{ kind = 'run', cases = [{ input = '', expect = '3' }] }]";
  course.write("rubrics/sum.toml", `version = 1\nlanguage = 'java'\n[[criterion]]\nid = 'a'\npoints = 1\n${check}\n`);
  course.write("sum/typed/Main.java", "public class Main {\npublic static void main(String[] a) {\nint n = true;\n}}");
  course.write("sum/typed/essay.txt", "");
  course.run("run sum");
  const marking = await course.openStudent("typed");
  await marking.keyboard.press("]");
  for (const page of [await course.openFile("results/feedback/sum/typed.html"), marking]) {
    assert.equal(await page.textContent(".caret"), "t");
    await page.getByRole("link", { name: "Main.java:3" }).first().click();
    await sees(page, ".line:target", "int n = true;");
  }
});

test("every page is accessible and fits a phone, in light and in dark", async (t) => {
  const course = gradedSamples(t);
  course.run("mark odd-names --lines Hw3Q2.java:3-4 --comment Here.");
  fs.cpSync(course.path("submissions/hw3/odd-names"), course.path("submissions/hw3/twin"), { recursive: true });
  course.run("run submissions");
  course.run("similar submissions");
  const openPair = async () => {
    const page = await course.open("similar?assignment=hw3");
    await navigating(page, () => page.getByRole("link", { name: "odd-names and twin" }).click());
    return page;
  };
  const openers = [
    () => course.openFile("results/similar/hw3/index.html"),
    () => course.openFile("results/similar/hw3/pair-1.html"),
    () => course.open("similar?assignment=hw3"),
    openPair,
    () => course.openFile("results/report.html"),
    () => course.openFile("results/staff/hw3/odd-names.html"),
    () => course.openFile("results/feedback/magic-square/missing-semicolon.html"),
    () => course.open(),
    () => course.open("class?assignment=hw3"),
    () => course.open("mistakes?assignment=hw3"),
    () => course.open("export?assignment=hw3"),
    () => course.openStudent("odd-names", "hw3"),
  ];
  for (const open of openers) {
    const page = await open();
    await page.evaluate(axe.source);
    for (const [colorScheme, width] of [
      ["light", 1280],
      ["dark", 360],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
      const problems = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
      assert.deepEqual(problems, [], `${page.url()}, ${colorScheme}`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, page.url());
    }
    await page.close();
  }
});
