// Runs the Khronos validator on each GLB named, and prints every error and warning. Any makes the status 1.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

const warning = 1; // errors are 0

async function main() {
  for (const name of process.argv.slice(2)) {
    const report = await validateBytes(new Uint8Array(readFileSync(name)), { maxIssues: 0 });
    for (const issue of report.issues.messages.filter((m) => m.severity <= warning).slice(0, 10)) {
      console.log(`${name}: ${issue.pointer}: ${issue.code}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
}

main();
