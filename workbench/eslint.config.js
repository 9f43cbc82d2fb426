import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config({ ignores: ["built"] }, js.configs.recommended, {
  files: ["src/**/*.ts"],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    eqeqeq: "error",
    // Students' text stays text. Markdown goes through DOMPurify, which hands back nodes.
    "no-restricted-properties": [
      "error",
      { property: "innerHTML" },
      { property: "outerHTML" },
      { property: "insertAdjacentHTML" },
    ],
  },
});
