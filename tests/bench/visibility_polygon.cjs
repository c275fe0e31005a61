// Times npm's visibility-polygon. Reads {segments, eyes} as JSON, and prints {ms, outlines}.
const { readFileSync } = require("node:fs");
const { compute } = require("visibility-polygon");

const { segments, eyes, passes } = JSON.parse(readFileSync(0, "utf8"));
const times = [];
let outlines = [];
for (let pass = 0; pass < passes; pass++) {
  const began = performance.now();
  outlines = eyes.map((eye) => compute(eye, segments));
  times.push((performance.now() - began) / eyes.length);
}
process.stdout.write(JSON.stringify({ ms: Math.min(...times), outlines }));
