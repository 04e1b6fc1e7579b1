// `npm run lint` applies this from the top of the checkout, to all the JavaScript.
import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            eqeqeq: "error",
            "no-eval": "error",
            "no-var": "error",
            "prefer-const": ["error", { destructuring: "all" }],
            "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
            // A scene's names and a file's name must stay text.
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
            ],
        },
    },
    { files: ["web/*.js", "tests/*/*.js", "bench/js/*.js"], languageOptions: { globals: globals.node } },
];
