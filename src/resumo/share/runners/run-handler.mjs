// Calls a JavaScript or TypeScript share handler. The outcome goes to a file, so the handler may print anything.
import { writeFileSync } from "node:fs";
import process from "node:process";
import { pathToFileURL } from "node:url";

const [handlerPath, page, report, directory] = process.argv.slice(2);

function finish(outcome) {
  writeFileSync(report, JSON.stringify(outcome));
  process.exit("error" in outcome ? 1 : 0); // a timer or socket that the handler left open must not hold the share up
}

function describe(error) {
  if (error?.code === "ERR_UNKNOWN_FILE_EXTENSION") {
    return `Node ${process.versions.node} cannot run TypeScript. Install bun, or Node 22.18 or later.`;
  }
  return String(error?.errors?.[0]?.message || error?.message || error);
}

function plain(result) {
  if (typeof result === "string" || result instanceof URL) return String(result) || null;
  return result ? { url: result.url && String(result.url), message: result.message && String(result.message) } : null;
}

let stage = "load";
try {
  process.chdir(directory);
  const exported = (await import(pathToFileURL(handlerPath).href)).default;
  const share = typeof exported === "function" ? exported : exported?.default; // compiled CommonJS nests it
  if (typeof share !== "function") throw new Error("it must export a function as its default");
  stage = "run";
  finish({ result: plain(await share(page)) });
} catch (error) {
  finish({ stage, error: describe(error) });
}
