// What the benchmarks share: finding the programs, timing them and printing a table.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
const build = resolve(root, process.env.STREW_BUILD ?? "build");
export const folder = join(build, "bench");

// Returns what the program printed, and throws if it fails.
export function run(program, options, settings = {}) {
  const result = spawnSync(program, options, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28, ...settings });
  if (result.status !== 0) {
    const cause = result.error?.message ?? result.signal ?? `exit status ${result.status}`;
    throw new Error(`${[program, ...options].join(" ")} failed: ${cause}\n${result.output?.join("") ?? ""}`);
  }
  return result;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

// Installs GNU time, and returns the command to measure and the program that times the library from inside.
export function preparePrograms() {
  mkdirSync(folder, { recursive: true });
  const steps = process.env.STREW ? "" : '; set_up; build_command; cmake --build "$build" --target strew_bench';
  run("sh", ["-ec", `. scripts/common.sh; install_packages time${steps}`], { cwd: root, stdio: ["inherit", 2, 2] });
  const strew = process.env.STREW ? resolve(process.env.STREW) : join(build, "strew");
  return { strew, library: join(dirname(strew), "strew_bench") };
}

// node cannot see what a child process used. bash gives its times to a millisecond.
export function timeProcess(command) {
  const script = 'TIMEFORMAT="%3U %3S %3R"; time command "$@"';
  const { stdout, stderr } = run("bash", ["-c", script, "bash", ...command], { env: { ...process.env, LC_ALL: "C" } });
  const [user, system, wall] = stderr.trim().split(/\s+/).slice(-3).map(Number);
  return { stdout, stderr, milliseconds: (user + system) * 1000, wall: wall * 1000 };
}

// The same with its peak memory, by GNU time, which adds about a millisecond.
export function measureProcess(command) {
  const timed = timeProcess(["time", "-f", "%M", ...command]);
  return { ...timed, bytes: Number(timed.stderr.trim().split(/\s+/).at(-4)) * 1024 };
}

// As Markdown, ready for the docs.
export function printTable(headings, rows) {
  const widths = headings.map((heading, i) => Math.max(heading.length, ...rows.map((row) => row[i].length)));
  for (const row of [headings, widths.map((width) => "-".repeat(width)), ...rows]) {
    console.log(`| ${row.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`);
  }
}
