#!/usr/bin/env -S node --no-warnings --no-turbo-fast-api-calls
// run_wasi.mjs PROGRAM.wasm [ARG...]: runs a WASI program. It sees the working folder, and the
// folder of each argument that is an absolute path. With fast API calls, Node.js 20 itself crashes
// once a program has grown its memory far.
import { existsSync, readFileSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const folders = [".", ...args.filter(isAbsolute).map(dirname).filter(existsSync)];
const preopens = Object.fromEntries(folders.map((folder) => [folder, folder]));
const wasi = new WASI({ version: "preview1", args, preopens, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), {
  wasi_snapshot_preview1: wasi.wasiImport,
});
process.exitCode = wasi.start(instance);
