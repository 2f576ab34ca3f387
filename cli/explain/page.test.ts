import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { project } from "../testing/project.ts";
import { header, jsonLines, policy, session } from "../testing/samples.ts";
import { fullHistory } from "./testing/history.ts";
import { hostileSession, markup } from "./testing/hostile.ts";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

test("--html prints the page that it would write to a file", async () => {
  const { sasy, read } = project({ "policy.dl": policy, "s.jsonl": session() });
  expect((await sasy("explain", "policy.dl", "--at", "s.jsonl:5", "--html", "out/page.html")).status).toBe(0);
  expect(read("out/page.html")).toMatch(/^<!doctype html>/);
  expect((await sasy("explain", "policy.dl", "--at", "s.jsonl:5", "--html")).stdout).toBe(
    read("out/page.html"),
  );
});

describe.skipIf(!executablePath)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, timeout: 0 });
  });
  afterAll(() => browser?.close());

  /** Fails the test if the page reports an error or asks for anything but itself. */
  async function open(source: string, lines: string, line: number) {
    const { sasy, path } = project({ "policy.dl": source, "s.jsonl": lines });
    expect(
      (await sasy("explain", "policy.dl", "--at", `s.jsonl:${line}`, "--html", "page.html")).status,
    ).toBe(0);
    const url = pathToFileURL(path("page.html")).href;
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true });
    page.setDefaultTimeout(0);
    const events: string[] = [];
    page.on("request", (request) => events.push(request.url()));
    page.on("console", (message) => events.push(message.text()));
    page.on("pageerror", (error) => events.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(events).toEqual([url]);
    });
    await page.goto(url);
    return page;
  }

  const texts = (page: Page, selector: string) => page.locator(selector).allInnerTexts();

  test("the keyboard and the mouse choose a check, which lights its path", async () => {
    const page = await open(policy, session("deny"), 5);
    expect(await texts(page, "nav .verdict")).toEqual(["allow", "deny"]);
    expect(await texts(page, "nav em")).toEqual(["expected deny"]);
    expect(await texts(page, ".node.lit b")).toEqual(["m1", "m2", "deny"]);
    expect(await page.locator("path.lit").count()).toBe(2);
    expect(await page.innerText("#panel")).toContain("Blocks: Secrets stay here");

    for (const key of ["Tab", "Tab", "ArrowUp"]) await page.keyboard.press(key);
    expect(await texts(page, ".node.lit b")).toEqual(["allow"]);
    expect(await texts(page, ".node.named b")).toEqual(["m1"]);
    expect(await page.locator("path.lit").count()).toBe(0);
    expect(await page.innerText("#panel")).toContain("m1 matches but is not an ancestor of this call");

    await page.click(".node.deny");
    expect(await texts(page, ".node.lit b")).toEqual(["m1", "m2", "deny"]);
  });

  test("a full history of 200 messages has one edge a node, and its path fits on the screen", async () => {
    const events = fullHistory(200);
    const source = policy.replace("read_secret", "read_confidential").replace("upload", "publish");
    const page = await open(source, jsonLines(...events), events.length);
    expect(await texts(page, ".node.lit b")).toEqual(["m12", "m200", "deny"]);
    for (const element of await page.locator(".node.lit p, path.lit").all()) {
      const { x, y, width, height } = (await element.boundingBox()) ?? expect.unreachable();
      expect(x >= 0 && y >= 0 && x + width <= 1280 && y + height <= 800).toBe(true);
    }
    await page.check("#brief");
    expect(await texts(page, "nav .verdict:visible")).toEqual(["deny"]);

    await page.locator("#canvas button").first().press("Enter");
    expect(await texts(page, ".node:visible b")).toContain("m1");
    await page.uncheck("#fold");
    expect(await page.locator(".node:visible").count()).toBe(events.length - 1);
    expect(await page.locator("path.edge").count()).toBe(events.length - 2);
    expect(await page.$eval("#view", (view) => view.scrollWidth - view.clientWidth)).toBe(0);
  });

  test("each action of a batch has its verdict, and only the check's session is drawn", async () => {
    const batch = { type: "check", actions: [{ tool: "ls" }, { tool: "format_disk" }], inputs: [] };
    const page = await open(policy, session() + jsonLines(header, batch) + session(), 7);
    expect(await texts(page, ".node b")).toEqual(["allow", "deny"]);
    expect(await page.innerText("#panel")).toContain("No rule allows this action");
  });

  test("markup stays text, and hidden characters are visible codes", async () => {
    const page = await open(policy, hostileSession, 4);
    expect(await page.title()).toBe(`${markup}\\u{202E} under policy.dl`);
    expect(await page.locator("img").count()).toBe(0);
    expect(await texts(page, ".node.lit b")).toEqual([`${markup}\\n`, "\\u{1B}[2J__proto__", "deny"]);
    expect(await page.innerText("body")).toContain("a\\u{E0041}\\u{9B}2J");
    expect(await page.content()).toMatch(/^[ -~\n]*$/);
  });
});
