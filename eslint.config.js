import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** A folder may import only from those before it. */
const LAYERS = [
  "base",
  "image",
  "networks",
  "confignet",
  "vision",
  "edits",
  "render",
  "document",
  "dataset",
  "editor",
  "app",
];

const layering = LAYERS.map((folder, level) => {
  const regex = `^(\\.\\./)+(${[...LAYERS.slice(level + 1), "cli", "bench", "mien"].join("|")})(/|$)`;
  return {
    files: [`src/${folder}/**`],
    ignores: ["**/*.test.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex, message: "Imports run one way: see docs/architecture.md." }] },
      ],
    },
  };
});

export default defineConfig(
  { ignores: ["dist", "cli/dist", ".cache", "training", "test-results"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ["{src,cli}/**/*.{ts,tsx}"],
    ignores: ["**/*.test.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/no-floating-promises": "error", "@typescript-eslint/no-unsafe-assignment": "error" },
  },
  { files: ["src/app/**"], extends: [reactHooks.configs.flat.recommended] },
  layering,
);
