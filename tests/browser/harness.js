// Builds a small course, and opens it in the real server and a real browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
const GRADER = path.join(REPOSITORY, "target/debug/grader");
const ENVIRONMENT = { ...process.env, GRADER_CACHE_DIR: path.join(REPOSITORY, "target/tmp/cache") };

const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

const RUBRIC = `version = 1
title = "Sum"
language = "python"
[late]
due = "2020-02-01 23:59 UTC"
per_day = 1
[[criterion]]
id = "answers"
points = 10
check = [{ kind = "run", cases = [{ input = "", expect = "3" }] }]
[[criterion]]
id = "essay"
points = 5
manual = true
deduction = [{ id = "vague", points = 2, comment = "Say why." }]
`;
export const RIGHT = "total = 1 + 2\nprint(total)\n";
const WRONG = "total = 1 + 3\nprint(total)\n";

export class Course {
  /** `correct` is right and a day late. The other two make the same mistake, and are flagged. */
  static graded(test) {
    const course = new Course(test);
    course.write("rubrics/sum.toml", RUBRIC);
    course.write("sum/correct/main.py", RIGHT);
    course.write("sum/correct/essay.txt", "One and two make three.");
    for (const student of ["mistaken", "wrong"]) {
      course.write(`sum/${student}/main.py`, WRONG);
      course.write(`sum/${student}/more.rar`, "");
    }
    const times = "correct,2020-02-02 10:00\nmistaken,2020-02-01 10:00\nwrong,2020-02-01 10:00\n";
    course.write("times.csv", `student,time\n${times}`);
    course.run("run sum --times times.csv");
    return course;
  }

  constructor(test) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "grader-browser-"));
    this.errors = [];
    test.after(async () => {
      await this.context?.close();
      await this.stop("SIGKILL");
      fs.rmSync(this.folder, { recursive: true });
      assert.deepEqual(this.errors, []);
    });
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  run(command) {
    return execFileSync(GRADER, command.split(" "), { cwd: this.folder, env: ENVIRONMENT, stdio: "pipe" });
  }

  async start(port = "0") {
    const command = ["review", "--no-open", "--port", port, "--by", "first-marker"];
    this.server = spawn(GRADER, command, { cwd: this.folder, env: ENVIRONMENT });
    const [line] = await once(this.server.stdout, "data");
    this.address = String(line).trim();
  }

  async stop(signal) {
    const { server } = this;
    this.server = undefined;
    if (server?.kill(signal)) await once(server, "exit");
  }

  async newTab() {
    this.context ??= await browser.newContext({ viewport: { width: 1280, height: 800 } });
    const page = await this.context.newPage();
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) this.errors.push(message.text());
    });
    page.on("dialog", (dialog) => {
      if (dialog.type() !== "beforeunload") this.errors.push(`A script showed: ${dialog.message()}`);
      dialog.accept();
    });
    return page;
  }

  async open(page = "") {
    if (!this.server) await this.start();
    const tab = await this.newTab();
    await tab.goto(this.address + page);
    return tab;
  }

  async openStudent(name, assignment = "sum") {
    const page = await this.open(`class?assignment=${assignment}`);
    await navigating(page, () => page.locator("tbody").getByRole("link", { name, exact: true }).click());
    return page;
  }

  async openFile(name) {
    const page = await this.newTab();
    await page.goto(pathToFileURL(this.path(name)).href);
    return page;
  }
}

/** Does something that loads another page, and waits for that page. */
export async function navigating(page, action) {
  await Promise.all([page.waitForEvent("load"), action()]);
}

export async function pressToLeave(page, key) {
  await navigating(page, () => page.keyboard.press(key));
}

/** Waits until a visible element that fits the selector has the text, and fails if none comes to. */
export async function sees(page, selector, text) {
  await page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
}

export async function enter(page, selector, text) {
  await page.fill(selector, text);
  await page.locator(selector).blur();
}
