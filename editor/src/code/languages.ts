// Enough of each language's tokens to colour it.
import { StreamLanguage } from "@codemirror/language";

type Rule = [pattern: RegExp, token: string | null];

function language(rules: Rule[], lineComment?: string) {
  return StreamLanguage.define<{ inComment: boolean }>({
    startState: () => ({ inComment: false }),
    languageData: { commentTokens: { line: lineComment } },
    token(stream, state) {
      if (state.inComment || (lineComment === "//" && stream.match("/*"))) {
        state.inComment = !stream.match(/^.*?\*\//);
        if (state.inComment) stream.skipToEnd();
        return "comment";
      }
      if (lineComment && stream.match(lineComment)) {
        stream.skipToEnd();
        return "comment";
      }
      for (const [pattern, token] of rules) if (stream.match(pattern)) return token;
      stream.next();
      return null;
    },
  });
}

const words = (list: string) => new RegExp(`^(${list.replaceAll(" ", "|")})\\b`);
const string: Rule = [/^"(\\.|[^"\\])*"?/, "string"];
const common: Rule[] = [
  [/^(0x[\da-f]+|\d+\.?\d*(e[-+]?\d+)?)[fiuh]?/i, "number"],
  [words("true false nil null pi"), "atom"],
  [/^\w+(?=\s*\()/, "variableName.function"],
  [/^\w+/, null],
];

export const expression = language([[/^@\w*/, "attributeName"], [/^\$\w*/, "variableName.special"], [/^'[^']*'?/, "string"], ...common]);

const json = language([[/^"(\\.|[^"\\])*"(?=\s*:)/, "propertyName"], string, ...common], "//");

const wgsl = language(
  [
    [/^[#@]\w+/, "meta"],
    string,
    [
      words("alias break case const continue continuing default discard else fn for if let loop override return struct switch var while"),
      "keyword",
    ],
    [words("array atomic bool ptr [fiu]32 f16 vec[234][fiuh]? mat[234]x[234][fh]? texture_\\w+ sampler [A-Z][a-z]\\w*"), "typeName"],
    ...common,
  ],
  "//",
);

const lua = language(
  [
    string,
    [/^'(\\.|[^'\\])*'?/, "string"],
    [words("and break do else elseif end for function goto if in local not or repeat return then until while"), "keyword"],
    ...common,
  ],
  "--",
);

const byExtension: [RegExp, StreamLanguage<unknown>][] = [
  [/\.(procGraph|material)$/i, json],
  [/\.(shader|computeShader|shaderModule|wgsl)$/i, wgsl],
  [/\.(module|lua)$/i, lua],
];

/** The language of a file that can be edited as text. */
export const languageOf = (path: string) => byExtension.find(([pattern]) => pattern.test(path))?.[1];
