// The subgraphs that are written inside a file, under its key "graphs". These functions take and return the whole file's text.
import { commentsIn, put, take } from "../json/comments";
import { add, endOf, lineEnding, remove, renameKey, set, splice } from "../json/edit";
import { find, get, isObject, members, parse, rawOf, type Path } from "../json/tree";
import type { Json, JsonObject, Signature } from "../protocol";
import type { Graph } from "./graph";
import { freeName } from "./references";

/** Reads a file's own graph, or one of its inline subgraphs. */
export type Reader = (fileText: string, inline?: string) => Graph | undefined;

export const scopePath = (inline: string | undefined): Path => (inline === undefined ? [] : ["graphs", inline]);
export const inlineNames = (fileText: string) => members(find(parse(fileText), ["graphs"])).map(([name]) => name);
/** The file's own graph, as undefined, and then its inline subgraphs. */
export const scopesOf = (fileText: string) => [undefined, ...inlineNames(fileText)];
export const entriesOf = (value: Json | undefined) =>
  Object.entries(isObject(value) ? value : {}).map(([name, entry]): [string, JsonObject] => [name, isObject(entry) ? entry : {}]);

/** A graph's file, with a new text for that graph. */
export function fileWith({ fileText, inline }: Graph, text: string): string {
  const entry = inline === undefined ? undefined : find(parse(fileText), scopePath(inline));
  if (!entry) return text;
  const oneLine = !rawOf(fileText, entry).includes("\n"); // so edits could not tell how its lines end
  return splice(fileText, entry.offset, endOf(entry), oneLine ? text.replace(/\r?\n/g, lineEnding(fileText)) : text);
}

/** The ports that an entry gives to a node that runs it, as far as its text tells. The server's answer replaces this. */
export function inlineSignature(entry: Json | undefined): Signature {
  const { inputs, outputs } = isObject(entry) ? entry : {};
  return {
    tables: { inputs: entriesOf(inputs).map(([name, { type }]) => ({ name, type: String(type), field: true })) },
    outputs: entriesOf(outputs).map(([name, output]) => ({
      name,
      type: ["geometry", "volume", "image"].find((kind) => kind in output) ?? "any",
    })),
  };
}

/** Every node of the file that names a graph. */
function usesIn(fileText: string): { scope?: string; path: Path; name: string }[] {
  return scopesOf(fileText).flatMap((scope) =>
    entriesOf(get(fileText, [...scopePath(scope), "nodes"])).flatMap(([node, { graph }]) =>
      typeof graph === "string" ? [{ scope, path: [...scopePath(scope), "nodes", node, "graph"], name: graph }] : [],
    ),
  );
}

export const countUses = (fileText: string, inline: string) => usesIn(fileText).filter(({ name }) => name === inline).length;

/** Whether a line of the file lies in an entry, or in one that it uses. */
export function reachesLine(fileText: string, inline: string | undefined, line: number): boolean {
  if (inline === undefined) return false;
  const [reached, uses] = [new Set([inline]), usesIn(fileText)];
  for (const entry of reached) for (const { scope, name } of uses) if (scope === entry) reached.add(name);
  const lineAt = (offset: number) => fileText.slice(0, offset).split("\n").length;
  return members(find(parse(fileText), ["graphs"])).some(
    ([name, entry]) => reached.has(name) && lineAt(entry.offset) <= line && line <= lineAt(endOf(entry)),
  );
}

/** The names that a new entry cannot have. An entry hides a file of its name, so those of the files in use are among them. */
export const takenInlineNames = (fileText: string) => new Set([...inlineNames(fileText), ...usesIn(fileText).map(({ name }) => name)]);

/** Adds an entry with some empty sections, which take a line for each of their keys. */
export function addInline(fileText: string, name: string, sections: string[]): string {
  const open = `{${lineEnding(fileText)}}`;
  return sections.reduce((text, key) => add(text, ["graphs", name, key], open), add(fileText, ["graphs", name], open));
}

export function renameInline(fileText: string, from: string, to: string): string {
  const uses = usesIn(fileText).filter(({ name }) => name === from);
  return renameKey(
    uses.reduce((text, { path }) => set(text, path, to), fileText),
    ["graphs", from],
    to,
  );
}

/** Removes the entries that have lost their last use in an edit, since the canvas could no longer reach them. */
export function withoutOrphans(before: string, after: string): string {
  const orphan = inlineNames(after).find((name) => countUses(before, name) > 0 && countUses(after, name) === 0);
  if (orphan === undefined) return after;
  after = withoutOrphans(before, remove(after, ["graphs", orphan]));
  const section = find(parse(after), ["graphs"]);
  return section?.children?.length === 0 && commentsIn(rawOf(after, section)).length === 0 ? remove(after, ["graphs"]) : after;
}

const copyInline = (from: string, to: string, name: string) => put(to, ["graphs", name], take(from, ["graphs", name]).member);

/** Gives a clipboard's graph the entries of a file that its nodes need. */
export function withInlinesFrom(fileText: string, clipText: string): string {
  const [offered, held] = [inlineNames(fileText), inlineNames(clipText)];
  const needed = usesIn(clipText).find(({ name }) => offered.includes(name) && !held.includes(name));
  return needed ? withInlinesFrom(fileText, copyInline(fileText, clipText, needed.name)) : clipText;
}

/** Gives a file the entries of a clipboard's graph, under free names, unless it has them all already. */
export function mergeInlines(fileText: string, clipText: string): { fileText: string; clipText: string } {
  const names = inlineNames(clipText);
  const entry = (text: string, name: string) => JSON.stringify(get(text, ["graphs", name]));
  if (names.every((name) => entry(fileText, name) === entry(clipText, name))) return { fileText, clipText };
  const taken = takenInlineNames(fileText);
  for (const name of names.filter((name) => taken.has(name))) {
    const others = takenInlineNames(clipText);
    clipText = renameInline(
      clipText,
      name,
      freeName(name, (free) => taken.has(free) || others.has(free)),
    );
  }
  return { fileText: inlineNames(clipText).reduce((text, name) => copyInline(clipText, text, name), fileText), clipText };
}
