import { getNodeValue, parseTree, type Node, type ParseError } from "jsonc-parser";
import type { Json, JsonObject } from "../protocol";

export type Path = readonly (string | number)[];

let last: { text: string; tree: Node | undefined } | undefined;

/** Parses JSON with comments and trailing commas, or gives undefined. */
export function parse(text: string): Node | undefined {
  if (last?.text !== text) {
    const errors: ParseError[] = [];
    let tree: Node | undefined;
    try {
      tree = parseTree(text, errors, { allowTrailingComma: true });
    } catch {
      // Nesting has overflowed the stack. The server reports where.
    }
    last = { text, tree: errors.length === 0 ? tree : undefined };
  }
  return last.tree;
}

/** An object's keys and values, in the order written. */
export function members(node: Node | undefined): [string, Node][] {
  if (node?.type !== "object") return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }): [string, Node][] => (key && value ? [[key.value, value]] : []));
}

export function find(node: Node | undefined, path: Path): Node | undefined {
  for (const step of path) {
    if (typeof step === "number") node = node?.type === "array" ? node.children?.[step] : undefined;
    else node = node?.type === "object" ? node.children?.find((p) => p.children?.[0]?.value === step)?.children?.[1] : undefined;
  }
  return node;
}

export const valueOf = (node: Node | undefined): Json | undefined => node && getNodeValue(node);
export const rawOf = (text: string, node: Node): string => text.slice(node.offset, node.offset + node.length);
export const get = (text: string, path: Path): Json | undefined => valueOf(find(parse(text), path));

export const isObject = (value: unknown): value is JsonObject => typeof value === "object" && value !== null && !Array.isArray(value);
export const isNumbers = (value: unknown): value is number[] => Array.isArray(value) && value.every((x) => typeof x === "number");

/** Looks up a name of the user's choice, which may be "constructor". */
export function own<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}
