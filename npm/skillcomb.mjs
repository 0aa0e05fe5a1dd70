#!/usr/bin/env node
// Runs the binary from this platform's package, which npm picks from the optional dependencies.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { URL } from "node:url";

/** The exit status of an incomplete run. */
const INCOMPLETE = 2;
const SCOPE = "@skillcomb/";
const isWindows = process.platform === "win32";

/**
 * A Windows console interrupts every process in it, so nothing has to be passed on there.
 * @type {NodeJS.Signals[]}
 */
const FORWARDED = isWindows ? [] : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  process.stderr.write(`skillcomb: ${message}\n`);
  process.exit(INCOMPLETE);
}

/** @returns {string[]} */
function supportedPlatforms() {
  /** @type {{ optionalDependencies: Record<string, string> }} */
  const manifest = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
  return Object.keys(manifest.optionalDependencies).map((name) => name.slice(SCOPE.length));
}

/** @returns {string} */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const supported = supportedPlatforms();
  if (!supported.includes(platform)) {
    fail(`there is no binary for ${platform}, only for ${supported.join(", ")}. Build skillcomb with Cargo instead.`);
  }
  try {
    return createRequire(import.meta.url).resolve(`${SCOPE}${platform}/skillcomb${isWindows ? ".exe" : ""}`);
  } catch {
    fail(
      `the package ${SCOPE}${platform}, which holds the binary, is not installed. ` +
        "Install skillcomb again on this machine, and do not omit optional dependencies.",
    );
  }
}

const binary = findBinary();
for (const signal of FORWARDED) {
  process.on(signal, () => child.kill(signal));
}
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on("exit", (status, signal) => {
  if (signal === null) {
    process.exit(status ?? INCOMPLETE);
  }
  // Node survives a few signals, and then ends with the status that a shell would report.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
