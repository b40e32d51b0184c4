/**
 * Times the window: `npm run timings -- PROJECT` prints the seconds of each step as JSON.
 * The project's latest run is `auto`; before it comes `em`, on a table.
 */

import { resolve } from "node:path";
import type { WebElement } from "selenium-webdriver";
import { type App, scratchHome, withApp } from "./app.ts";

/** Time for the user to read the first screen, in which the engine reads ahead. */
const READING_MS = 3000;

/** A control, and a script that works it. */
type Act = (app: App) => Promise<[WebElement, string]>;

/** What is done, and for each thing that is timed, the part of the page that must change. */
type Step = [Act, Record<string, string>];

const onElement =
  (find: (app: App) => Promise<WebElement>, script: string): Act =>
  async (app) => [await find(app), script];

const click = (name: string) => onElement((app) => app.control(name), "target.click()");
const clickAt = (selector: string) => onElement((app) => app.find(selector), "target.click()");
const scrollTable = onElement((app) => app.find(".virtual"), "target.scrollTo(0, 1e6)");

const type = (label: string, text: string) =>
  onElement(
    (app) => app.field(label),
    `target.select(); document.execCommand("insertText", false, "${text}")`,
  );

const select = (label: string, option: string) =>
  onElement(
    (app) => app.field(label),
    `target.selectedIndex = [...target.options].findIndex(({ text }) => text === "${option}");
    target.dispatchEvent(new Event("change", { bubbles: true }))`,
  );

const sort = (column: number) => clickAt(`[role=columnheader]:nth-child(${column}) button`);

const [ROWS, MAIN, FOUND] = ["[role=rowgroup]", "main", "[role=listbox]"];

const STEPS: Step[] = [
  [click("Terms"), { "Open Terms": ROWS }],
  [sort(1), { "Sort terms by name": ROWS }],
  [sort(4), { "Sort terms by AUC": ROWS }],
  [type("Search the terms", "repair"), { "Search the terms": ROWS }],
  [clickAt("[role=cell] a"), { "Open a term": MAIN }],
  [click("Predictions"), { "Open Predictions": ROWS }],
  [sort(1), { "Sort predictions by gene": ROWS }],
  [sort(4), { "Sort predictions by score": ROWS }],
  [click("Uncharacterised genes"), { "Filter predictions": ROWS }],
  [click("Uncharacterised genes"), {}],
  [click("Most specific terms"), { "List general terms too": MAIN }],
  [select("Cut-off", "Score of 0.1 or more"), { "Lower the cut-off, to millions of rows": MAIN }],
  [sort(2), { "Sort those by term": ROWS }],
  [scrollTable, { "Scroll to their next page": ROWS }],
  [click("More filters…"), { "Open More filters": "dialog" }],
  [type("Only the terms of a slim", "goslim_generic"), {}],
  [click("Apply"), { "Keep to a slim": MAIN }],
  [click("More filters…"), {}],
  [type("Only the terms of a slim", ""), {}],
  [type("Exact cut-off, as a score", "0.01"), {}],
  [click("Apply"), { "Type a cut-off of 0.01, for the whole genome": MAIN }],
  [click("Most specific terms"), { "Keep its most specific terms": MAIN }],
  [click("Most specific terms"), {}],
  [select("Cut-off", "Score of 0.1 or more"), {}],
  [click("Function"), { "List another aspect": ROWS }],
  [type("Genes", "TP53 CDK2 EGFR"), { "Paste genes": ROWS }],
  [type("Term", "protein kinase activity"), { "Search for a term": FOUND }],
  [clickAt("[role=option]"), { "Filter by that term": MAIN }],
  [click("Export…"), { "Open Export": "dialog" }],
  [click("Cancel"), {}],
  [clickAt("[role=cell] a"), { "Open a gene": MAIN }],
  [clickAt("li:nth-child(2) .selectable"), { "See why for another term": MAIN }],
  [click("Ontology"), { "Open Ontology": ROWS }],
  [type("Search the ontology", "ribosome"), { "Search the ontology": ROWS }],
  [click("Find"), {}],
  [type("A gene, term or run", "ras"), { "Find a gene, term or run": FOUND }],
  [click("Close"), {}],
  [click("Evaluation"), { "Open Evaluation": MAIN }],
  [click("Process"), { "Change the aspect": MAIN }],
  [click("Data"), { "Open Data": MAIN }],
  [click("List what did not fit"), { "List what did not fit": ROWS }],
  [click("Close"), {}],
  [click("Settings"), { "Open Settings": MAIN }],
  [click("Start"), { "Open Start": MAIN }],
  [click("Annotate a proteome"), { "Open Annotate a proteome": MAIN }],
  [click("Compare"), { "Open Compare": ".plot", "Calculate: paired tests of two runs": "table" }],
  [click("Evaluation"), {}],
  [select("Run", "em"), { "Change the run": MAIN }],
  [click("Clusters"), { "Open Clusters": MAIN }],
  [clickAt("li:nth-child(2) .selectable"), { "Choose a cluster": MAIN }],
  [select("Run", "auto"), {}],
  [
    click("New run"),
    { "Open New run": "main details", "Calculate: a run's time and memory": "output" },
  ],
];

/** None of them has been asked before, so the engine has to answer. */
const DURING_A_RUN: Step[] = [
  [click("Terms"), {}],
  [type("Search the terms", "membrane"), { "Search the terms, during a run": ROWS }],
  [sort(3), { "Sort terms by genes, during a run": ROWS }],
  [clickAt("[role=cell] a"), { "Open a term, during a run": MAIN }],
];

/** Runs in the page: from the act until the last change of each part is laid out. */
const stopwatch = (act: string) => `const [target, parts, done] = arguments;
  const taken = {};
  let quiet;
  const isDone = () =>
    Object.keys(parts).every((work) => work in taken) && document.querySelector("main[aria-busy=false]");
  const finish = () => isDone() ? end() : wait();
  const wait = () => { clearTimeout(quiet); quiet = setTimeout(finish, 500); };
  const end = () => { watcher.disconnect(); done(taken); };
  const watcher = new MutationObserver((records) => {
    const changes = records.filter(({ target }) => !document.querySelector("[aria-label=Jobs]")?.contains(target));
    for (const [work, selector] of Object.entries(parts)) {
      const touches = (part) => ({ target, addedNodes }) =>
        part.contains(target) || [...addedNodes].some((node) => node.contains(part));
      const changed = [...document.querySelectorAll(selector)].find((part) => changes.some(touches(part)));
      if (changed) {
        changed.getBoundingClientRect();
        taken[work] = (performance.now() - started) / 1000;
      }
    }
    if (changes.length > 0) wait();
  });
  watcher.observe(document.body, { childList: true, subtree: true, characterData: true });
  const started = performance.now();
  ${act};
  wait();`;

async function timeSteps(app: App, steps: Step[]) {
  const seconds: Record<string, number> = {};
  for (const [act, parts] of steps) {
    const [target, script] = await act(app);
    const timing = app.driver.executeAsyncScript<typeof seconds>(stopwatch(script), target, parts);
    const taken = await timing.catch((cause: unknown) => {
      throw new Error(`no end to: ${Object.keys(parts).join(", ")}`, { cause });
    });
    Object.assign(seconds, taken);
  }
  return seconds;
}

// The first launch also reads the system's web view from the disk, which no project has a part in.
let firstLaunch = 0;
await withApp({ home: scratchHome() }, async (app) => {
  await app.see("Open the example");
  firstLaunch = (Date.now() - app.launched) / 1000;
});

await withApp({ home: scratchHome(), args: [resolve(process.argv[2] ?? "")] }, async (app) => {
  await app.find(".figure");
  const firstScreen = (Date.now() - app.launched) / 1000;
  await app.driver.sleep(READING_MS);
  const idle = await timeSteps(app, STEPS);

  await app.click("Start the run");
  await app.see("left", "[aria-label=Jobs]");
  const busy = await timeSteps(app, DURING_A_RUN);
  await app.click("Cancel Run auto");
  await app.see("Cancelled");
  const launches = { "First launch, with no project": firstLaunch, "First screen": firstScreen };
  console.log(JSON.stringify({ ...launches, ...idle, ...busy }));
});
