import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "build"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    rules: {
      // Names and docs come from users' files, so nothing may be written into the page as markup.
      "no-restricted-syntax": [
        "error",
        { selector: "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]", message: "Show it as text." },
      ],
    },
  },
];
