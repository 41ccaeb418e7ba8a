// Runs the WebAssembly device: node run.mjs wasm.wasm
import assert from "node:assert";
import { readFileSync } from "node:fs";

const bytes = readFileSync(process.argv[2]);
const { instance } = await WebAssembly.instantiate(bytes);
const accuracy = instance.exports.main(0, 0);
console.log(`${bytes.length} bytes of WebAssembly: ${accuracy}% right after learning`);
assert(accuracy >= 95);
