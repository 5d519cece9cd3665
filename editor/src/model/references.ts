// A wire is a name within an expression. These functions find and rewrite such names.

export interface Reference {
  /** A node's name, or an input's with its $. */
  name: string;
  /** What follows a dot: an output, or a swizzle. */
  member?: string;
  from: number;
  to: number;
}

const word = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const token = new RegExp(String.raw`'[^']*'|\d[\w.]*|[.@]\s*${word}|(\$?${word})(\s*\(|\.(${word}))?`, "gu");
const endsInMember = new RegExp(String.raw`^(.+)\.(${word})$`, "su");

export const isIdentifier = (name: string) => new RegExp(`^${word}$`, "u").test(name) && !["pi", "true", "false"].includes(name);

export function referencesIn(expression: string, known: (name: string) => boolean): Reference[] {
  // A name with spaces or signs in it is no expression, but can still be wired.
  if (known(expression)) return [{ name: expression, from: 0, to: expression.length }];
  const [, whole = "", output] = endsInMember.exec(expression) ?? [];
  if (output && known(whole)) return [{ name: whole, member: output, from: 0, to: whole.length }];
  return [...expression.matchAll(token)].flatMap(({ 1: name, 2: suffix, 3: member, index }) =>
    name && !suffix?.endsWith("(") && known(name) ? [{ name, member, from: index, to: index + name.length }] : [],
  );
}

export function renamedIn(expression: string, names: ReadonlyMap<string, string>): string {
  return referencesIn(expression, (name) => names.has(name)).reduceRight(
    (text, { name, from, to }) => text.slice(0, from) + names.get(name) + text.slice(to),
    expression,
  );
}

/** The first of name, name2, name3… that is free. */
export function freeName(name: string, taken: (name: string) => boolean): string {
  const stem = name.replace(/\d+$/, "");
  for (let n = 2; taken(name); n++) name = stem + n;
  return name;
}
