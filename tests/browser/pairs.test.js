import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Course, navigating, REPOSITORY, sees } from "./harness.js";

function comparedCourse(t) {
  const course = new Course(t);
  for (const folder of ["rubrics", "reference", "submissions/magic-square"]) {
    fs.cpSync(path.join(REPOSITORY, folder), course.path(folder), { recursive: true });
  }
  const [original, twin] = ["two-scanners", "twin"].map((name) => course.path(`submissions/magic-square/${name}`));
  fs.cpSync(original, twin, { recursive: true });
  course.run("run submissions");
  course.run("similar submissions");
  return course;
}

test("a part's label brings up the same part on the other side", async (t) => {
  const page = await comparedCourse(t).openFile("results/similar/magic-square/pair-1.html");
  const scrolled = () =>
    page
      .locator(".pane")
      .last()
      .evaluate((pane) => pane.scrollTop);
  assert.equal(await scrolled(), 0);
  const label = page.locator(".pane").first().locator(".part-start").last();
  await label.click();
  assert.equal(await page.locator(".pane").last().locator(":target").textContent(), await label.textContent());
  assert.ok((await scrolled()) > 0);
});

test("a pair is dismissed, given a note, undone and reopened", async (t) => {
  const course = comparedCourse(t);
  const page = await course.open("similar?assignment=magic-square");
  await navigating(page, () => page.getByRole("link", { name: "twin and two-scanners" }).click());
  await page.getByRole("button", { name: "Dismiss" }).click();
  await sees(page, "#pair-state", "dismissed by first-marker");
  await page.fill("#pair-note", "Lab partners.");
  await page.keyboard.press("Control+Enter");
  await navigating(page, () => page.getByRole("link", { name: "All pairs" }).click());
  await sees(page, "td", "dismissed Lab partners.");
  assert.match(course.read("marks.toml"), /verdict = "dismissed"\nnote = "Lab partners."/);

  await navigating(page, () => page.getByRole("link", { name: "twin and two-scanners" }).click());
  await page.getByRole("button", { name: "Undo" }).click();
  await sees(page, "#status", "Undid");
  assert.equal(await page.inputValue("#pair-note"), "");
  await page.getByRole("button", { name: "Reopen" }).click();
  await sees(page, "#pair-state", "open");
  assert.doesNotMatch(course.read("marks.toml"), /pair/);
});
