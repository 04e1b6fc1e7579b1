// Runs the tests of the named topics, or of all, in one process, so that they share a browser.
//
//     node tests/web/topics.js [TOPIC]...
import { readdirSync } from "node:fs";

const named = process.argv.slice(2).map((topic) => `${topic}.test.js`);
const files = named.length
    ? named
    : readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".test.js"));
await Promise.all(files.map((file) => import(`./${file}`)));
