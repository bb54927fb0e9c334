// Run from the repository's root: eslint --config tests/page/eslint.config.js src/web/page tests/page
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-console": "error" },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
