import { defineConfig } from "vitest/config";

// A browser and a software renderer leave no cores for a second test file.
export default defineConfig({
  test: { fileParallelism: false, testTimeout: 600_000, hookTimeout: 600_000, expect: { poll: { timeout: 120_000, interval: 100 } } },
});
