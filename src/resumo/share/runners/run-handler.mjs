// Calls a JavaScript or TypeScript share handler. The outcome goes to a file, so the handler may print anything.
import { writeFileSync } from "node:fs";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";

const [handlerPath, page, report, directory] = process.argv.slice(2);

function finish(outcome) {
  writeFileSync(report, JSON.stringify(outcome));
  process.exit("error" in outcome ? 1 : 0); // a timer or socket that the handler left open must not hold the share up
}

function describe(error) {
  if (error?.code === "ERR_UNKNOWN_FILE_EXTENSION") {
    return `Node ${process.versions.node} cannot run TypeScript. Install bun, or Node 22.18 or later.`;
  }
  const causes = new Set();
  for (let cause = error; cause && !causes.has(cause); cause = cause.cause) causes.add(cause);
  return [...causes].map(messageOf).join(": ") || inspect(error);
}

function messageOf(error) {
  const message = error.errors?.[0]?.message || error.message || error;
  return typeof message === "string" ? message : inspect(message);
}

function plain(result) {
  if (typeof result === "string" || result instanceof URL) return String(result) || null;
  return result ? { url: result.url && String(result.url), message: result.message && String(result.message) } : null;
}

let stage = "load";

function fail(error) {
  finish({ stage, error: describe(error) });
}

async function run() {
  process.chdir(directory);
  const exported = (await import(pathToFileURL(handlerPath).href)).default;
  const share = typeof exported === "function" ? exported : exported?.default; // compiled CommonJS nests it
  if (typeof share !== "function") throw new Error("it must export a function as its default");
  stage = "run";
  finish({ result: plain(await share(page)) });
}

process.on("uncaughtException", fail);
process.on("unhandledRejection", fail);
process.on("beforeExit", () => fail("it waits for a promise that nothing will settle"));
run().catch(fail);
