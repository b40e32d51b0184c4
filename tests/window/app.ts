/** The real window, driven through WebKit's WebDriver. Controls are found by their names. */

import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { By, error, Key, WebDriver, type WebElement } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http";
import { DriverService } from "selenium-webdriver/remote";

const BINARY = resolve(process.env.TERMWISE_DESKTOP ?? "../../target/release/termwise-desktop");
const PATIENCE_MS = 1000 * Number(process.env.TERMWISE_PATIENCE ?? 60);
const POLL_MS = 50;
const MOST_TABS = 120;

const run = promisify(execFile);

const onWindow = (...words: string[]) =>
  run("xdotool", ["search", "--onlyvisible", "--name", "^Termwise$", ...words]);

/** Runs the command line that was built beside the window. */
export const termwise = (...words: string[]) => run(join(dirname(BINARY), "termwise"), words);

/** A folder that stands for the user's home, and is removed on exit. */
export function scratchHome() {
  const home = mkdtempSync(join(tmpdir(), "termwise-"));
  // WebKit's helper processes go on writing for a moment.
  process.once("exit", () => {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  return home;
}

export interface Launch {
  home: string;
  args?: string[];
  dark?: boolean;
  env?: Record<string, string>;
}

/** Opens the window for as long as `use` takes. */
export async function withApp(launch: Launch, use: (app: App) => Promise<void>) {
  // File dialogs start in the working folder.
  process.chdir(launch.home);
  const port = await freePort();
  const server = new DriverService("WebKitWebDriver", {
    port,
    args: [`--port=${port}`],
    loopback: true,
    env: {
      PATH: process.env.PATH,
      DISPLAY: process.env.DISPLAY,
      XAUTHORITY: process.env.XAUTHORITY,
      HOME: launch.home,
      GTK_THEME: launch.dark ? "Adwaita:dark" : "Adwaita",
      NO_AT_BRIDGE: "1",
      // A virtual display has no graphics card, and imitating one takes both cores.
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
      TAURI_WEBVIEW_AUTOMATION: "true",
      ...launch.env,
    },
  });
  try {
    const address = await server.start(PATIENCE_MS);
    const launched = Date.now();
    const driver = WebDriver.createSession(new Executor(new HttpClient(address)), {
      "webkitgtk:browserOptions": { binary: BINARY, args: launch.args ?? [] },
    });
    await use(new App(driver, launched)).finally(() =>
      // The test may have quit the program itself.
      driver.quit().catch(() => undefined),
    );
  } finally {
    await server.kill();
  }
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** An open dialog hides everything else from the user. */
const REACHABLE = "(//dialog[@open] | //body[not(.//dialog[@open])])";

export class App {
  constructor(
    readonly driver: WebDriver,
    /** When the program was started, by the clock. */
    readonly launched: number,
  ) {}

  /** Tries again until `attempt` gives something, as the page redraws under it. */
  until<T>(what: string, attempt: () => Promise<T | undefined | false>): Promise<T> {
    const patiently = () =>
      attempt().catch((fault: unknown) => {
        if (fault instanceof error.StaleElementReferenceError) return undefined;
        throw fault;
      });
    return this.driver.wait(patiently, PATIENCE_MS, what, POLL_MS).catch(async (cause: unknown) => {
      throw new Error(`no ${what} in:\n${await this.text()}`, { cause });
    }) as Promise<T>;
  }

  text(selector = "body") {
    const script = "return document.querySelector(arguments[0])?.innerText ?? ''";
    return this.driver.executeScript<string>(script, selector);
  }

  async see(expected: string | RegExp, selector?: string) {
    await this.until(String(expected), async () => {
      const text = await this.text(selector);
      return typeof expected === "string" ? text.includes(expected) : expected.test(text);
    });
  }

  find(selector: string) {
    return this.until(selector, async () => (await this.driver.findElements(By.css(selector)))[0]);
  }

  private async named(path: string): Promise<WebElement | undefined> {
    return (await this.driver.findElements(By.xpath(REACHABLE + path)))[0];
  }

  /** The first button, link or option that has this name or heading. */
  control(name: string) {
    const kinds =
      "self::button[not(@disabled)] | self::a | self::label | self::summary | self::li[@role]";
    const names = `normalize-space()="${name}" or @aria-label="${name}" or *[.="${name}"]`;
    return this.until(`control "${name}"`, () => this.named(`//*[${kinds}][${names}]`));
  }

  async click(name: string) {
    await this.until(`click on "${name}"`, async () => {
      await (await this.control(name)).click();
      return true;
    });
  }

  field(label: string) {
    const path = `//*[self::input | self::select][@aria-label="${label}" or ../span[.="${label}"]]`;
    return this.until(`field "${label}"`, () => this.named(path));
  }

  async type(label: string, text: string) {
    const field = await this.field(label);
    await field.sendKeys(Key.chord(Key.CONTROL, "a"));
    await field.sendKeys(text);
  }

  async select(label: string, option: string) {
    const field = await this.field(label);
    const path = By.xpath(`option[starts-with(., "${option}")]`);
    const found = await this.until(option, async () => (await field.findElements(path))[0]);
    await found.click();
  }

  press(...keys: string[]) {
    return this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  /** Presses Tab until the control whose name starts so has the focus. */
  async tabTo(name: string) {
    const focused = `const control = document.activeElement;
      return control.ariaLabel ?? (control.labels?.[0] ?? control).textContent.trim()`;
    for (let presses = 0; presses < MOST_TABS; presses++) {
      if ((await this.driver.executeScript<string>(focused)).startsWith(name)) return;
      await this.press(Key.TAB);
    }
    throw new Error(`Tab never reaches "${name}"`);
  }

  /** WebDriver cannot drag from outside the window, so this calls the page as Tauri does on a drop. */
  async drop(paths: string[]) {
    const script = `const event = "tauri://drag-drop";
      const listeners = window.__internal_unstable_listeners_object_id__?.[event] ?? {};
      const ids = Object.getOwnPropertyNames(listeners);
      if (ids.length > 0) __internal_unstable_listeners_function_id__({ event, payload: arguments[0] }, ids);
      return ids.length > 0`;
    const payload = { paths, position: { x: 0, y: 0 } };
    await this.until("listener for drops", () => this.driver.executeScript(script, payload));
    await this.find("dialog");
  }

  /** Keeps the page's requests that mention `word` from the host, until they are released. */
  async hold(word: string) {
    await this.find("main");
    await this.driver.executeScript(
      `const [word, send] = [arguments[0], fetch];
      window.held = [];
      window.release = () => { fetch = send; held.forEach(({ go }) => go()); };
      fetch = (address, options) => (address + options.body).includes(word)
        ? new Promise((go) => held.push({ body: options.body, go })).then(() => send(address, options))
        : send(address, options);`,
      word,
    );
    const bodies = () => this.driver.executeScript<string[]>("return held.map(({ body }) => body)");
    return {
      /** Waits for the request at this place in line, and gives its text. */
      request: (place = 0) =>
        this.until(`request for ${word}`, async () => (await bodies())[place]),
      release: () => this.driver.executeScript("release()"),
    };
  }

  /** Opens the search over everything, as Ctrl+K does. */
  async search(text: string) {
    await this.driver.actions().keyDown(Key.CONTROL).sendKeys("k").keyUp(Key.CONTROL).perform();
    await this.type("A gene, term or run", text);
  }

  /** Types a path into the native file dialog that has this title. */
  async answerDialog(title: string, path: string) {
    const search = ["search", "--onlyvisible", "--name", `^${title}$`];
    const shown = () =>
      run("xdotool", search).then(
        ({ stdout }) => stdout.trim(),
        () => undefined,
      );
    const dialog = await this.until(`dialog "${title}"`, shown);
    const focus = ["sleep", "0.3", "windowfocus", "--sync", dialog];
    const type = ["key", "ctrl+l", "ctrl+a", "type", "--delay", "4", "--args", "1", path];
    const answer = [...focus, ...type, ...focus, "key", "Return", "sleep", "0.4"];
    // The dialog takes no answer until it has looked at the folder. Once it is gone, xdotool fails.
    await this.until(`end of dialog "${title}"`, async () => {
      await run("xdotool", answer).catch(() => undefined);
      return !(await shown());
    });
    await onWindow("windowfocus");
  }

  /** Answers the dialog that asks where to save, and reads what was saved. */
  async saveAs(path: string) {
    await this.answerDialog("Save", path);
    await this.until(path, () => Promise.resolve(existsSync(path)));
    return readFile(path, "utf8");
  }

  /** Waits until the engine has answered everything on screen. */
  async settle() {
    await this.find("main[aria-busy=false]");
    // One answer can lead to the next question, a frame or two later.
    await this.driver.executeAsyncScript(
      "requestAnimationFrame(() => setTimeout(arguments[0], 100))",
    );
    await this.find("main[aria-busy=false]");
  }

  async resize(width: number, height: number) {
    await this.find("main");
    await this.until("new size", async () => {
      // GTK can miss a change while it starts, and the same size again would be no change.
      for (const each of [height + 1, height]) {
        await onWindow("windowsize", "%@", String(width), String(each));
      }
      return this.driver.executeScript(`return innerWidth === ${width}`);
    });
  }

  /** By the native menu's shortcut, which lets the program save its state. */
  async quit() {
    await onWindow("windowfocus", "--sync");
    await run("xdotool", ["key", "ctrl+q"]);
  }

  /** The page, taken from the display: WebKit's own screenshot now and then never returns. */
  async screenshot(path: string) {
    await this.settle();
    const { stdout: window } = await onWindow();
    const size = await this.driver.executeScript<string>("return `${innerWidth}x${innerHeight}`");
    const belowMenu = ["-gravity", "south", "-crop", `${size}+0+0`, "+repage"];
    await run("import", ["-silent", "-window", window.trim(), ...belowMenu, path]);
  }
}
