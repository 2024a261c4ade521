import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    environment: "happy-dom",
    setupFiles: "tests/support/setup.ts",
    // One process, so that every file shares one Python.
    isolate: false,
    fileParallelism: false,
    testTimeout: 60_000,
  },
});
