// Starts the server and a headless Chromium, and gives each test a page on which any error is a failure.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";

import { chromium } from "playwright-core";

export const QUEENS =
  process.env.QUEENS ?? fileURLToPath(new URL("../../target/debug/queens", import.meta.url));
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 740, height: 340 } };

/** Only a test that fails waits this long. */
const PATIENCE = 300_000;
/** The page's longest timer ends within 100 looks, and a slow machine only gives it more time. */
const IDLE_LOOKS = 500;
const BETWEEN_LOOKS = 15;
const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];

export async function serve(...options) {
  // On a slow machine, cancelled jobs could hold the few places that a server has by default.
  const child = spawn(QUEENS, ["serve", "--quiet", "--port", "0", "--max-jobs", "64", ...options], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit").then(([status]) => [`the server ended with status ${status}`]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  assert.match(address, /^http:/);
  return { address, stop: () => (child.kill(), ended) };
}

export function launch() {
  const places = BROWSERS.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = places.find(existsSync);
  assert.ok(executablePath, `none of ${BROWSERS.join(", ")} is on PATH`);
  return chromium.launch({ executablePath, args: OFFLINE, timeout: PATIENCE });
}

/** Waits until `probe` gives `expected`, or text that matches it. It gives up early once nothing happens. */
export async function until(probe, expected, isBusy = () => true) {
  const fits = (value) =>
    expected instanceof RegExp ? expected.test(value) : isDeepStrictEqual(value, expected);
  const deadline = Date.now() + PATIENCE;
  for (let idle = 0, before; ;) {
    const value = await probe();
    if (fits(value)) return;
    idle = isBusy() || !isDeepStrictEqual(value, before) ? 0 : idle + 1;
    if (idle > IDLE_LOOKS || Date.now() > deadline) assert.deepEqual(value, expected);
    before = value;
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_LOOKS));
  }
}

/** The page as a user meets it: by its labels and its roles. */
export class User {
  errors = [];
  requests = new Set();

  static async arrive(browser, address, options = DESKTOP) {
    const user = new User();
    const page = (user.page = await browser.newPage(options));
    page.setDefaultTimeout(PATIENCE);
    page.on("console", (message) => message.type() === "error" && user.errors.push(message.text()));
    page.on("pageerror", (error) => user.errors.push(error.stack));
    for (const end of ["requestfinished", "requestfailed"])
      page.on(end, (request) => user.requests.delete(request));
    page.on("request", (request) => {
      user.requests.add(request);
      if (new URL(request.url()).origin !== new URL(address).origin)
        user.errors.push(`fetched ${request.url()}`);
    });
    await page.goto(address);
    await page.waitForSelector(".cell");
    return user;
  }

  /** The page starts only after its load event, once the server has sent the settings. */
  async reload() {
    this.requests.clear();
    await this.page.reload();
    await this.page.waitForSelector(".cell");
  }

  async leave(excused) {
    await this.page.context().close();
    assert.deepEqual(
      this.errors.filter((error) => !excused?.test(error)),
      [],
    );
  }

  until = (probe, expected) => until(probe, expected, () => this.requests.size > 0);
  cell = (name) => this.page.locator(`[role=gridcell]:is([aria-label="${name}"], [aria-label^="${name},"])`);
  button = (name) => this.page.getByRole("button", { name, exact: true });
  press = (name) => this.button(name).click();
  tab = (name) => this.page.getByRole("tab", { name }).click();
  pick = (name) => this.page.getByRole("radio", { name, exact: true }).check();
  edit = (tool) => this.pick("Edit").then(() => this.pick(tool));
  example = (name) =>
    this.page
      .getByRole("link", { name })
      .click()
      .then(() => this.sees("#title", name));
  choose = (name, label) => this.page.getByRole("combobox", { name, exact: true }).selectOption({ label });
  text = (selector) => this.page.locator(selector).textContent();
  sees = (selector, expected) => this.until(() => this.text(selector), expected);
  isAt = (hash) => this.until(() => this.page.evaluate(() => location.hash), hash);
  hears = (name, expected) => this.until(() => this.cell(name).getAttribute("aria-label"), expected);

  /** The cells whose label holds `words`, as `1,2 2,4`. */
  cellsWith = (words) => this.cellsMatching(`[aria-label*="${words}"]`);
  cellsMatching = (selector) =>
    this.page.$$eval(`.cell${selector}`, (cells) =>
      cells.map((cell) => cell.ariaLabel.split(", ")[0]).join(" "),
    );
  finds = (words, expected) => this.until(() => this.cellsWith(words), expected);

  async centre(name) {
    const { x, y, width, height } = await this.cell(name).boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  }

  async save(format) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(format)]);
    return readFileSync(await file.path());
  }

  async drag(...names) {
    for (const [index, name] of names.entries()) {
      const { x, y } = await this.centre(name);
      await this.page.mouse.move(x, y);
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  /** Sends the page a paste or a drop of some text, or of a file if it has a name. */
  hand(type, contents, name) {
    const send = ([type, bytes, name]) => {
      const [transfer, data] = [new DataTransfer(), new Uint8Array(bytes)];
      if (name) transfer.items.add(new File([data], name));
      else transfer.setData("text/plain", new TextDecoder().decode(data));
      const options = { bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer };
      document.body.dispatchEvent(
        type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options),
      );
    };
    return this.page.evaluate(send, [type, [...Buffer.from(contents)], name]);
  }
}
