import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const COMMAND = [process.execPath, join(import.meta.dirname, "../dist/tfplan-lint.js")];

export function isInstalled(program) {
  return spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;
}

function once({ command, cwd, env, codes = [0] }) {
  const log = join(cwd, ".time");
  const start = performance.now();
  const { status, stderr } = spawnSync("/usr/bin/time", ["-f", "%M", "-o", log, ...command], {
    cwd,
    // Extra certificates triple the start-up of Node itself, which would flatter every ratio.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
    stdio: ["ignore", "ignore", "pipe"],
    maxBuffer: 1 << 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (!codes.includes(status)) throw new Error(`${command.join(" ")} exited with ${status}: ${stderr}`);
  return { seconds, mebibytes: Number(readFileSync(log, "utf8").trim().split("\n").at(-1)) / 1024 };
}

/** Runs the jobs in turn, several times over, so that a busy moment hits them alike. Gives median time and peak memory. */
export function measure(jobs, rounds) {
  const results = Array.from({ length: rounds }, () => Object.values(jobs).map(once));
  return Object.fromEntries(
    Object.keys(jobs).map((name, index) => {
      const runs = results.map((round) => round[index]).sort((a, b) => a.seconds - b.seconds);
      const result = { seconds: runs[rounds >> 1].seconds, mebibytes: Math.max(...runs.map((run) => run.mebibytes)) };
      console.log(`| ${name} | ${result.seconds.toFixed(2)} s | ${Math.round(result.mebibytes)} MiB |`);
      return [name, result];
    }),
  );
}

export function target(name, value, limit) {
  console.log(
    `| ${value <= limit ? "met" : "MISSED"}: ${name} | ${value.toFixed(2)} | at most ${Number(limit.toFixed(2))} |`,
  );
  if (value > limit) process.exitCode = 1;
}
