// Changes to a JSON text that touch as few characters as they can, so comments, order and formatting stay.
import { createScanner, type Node } from "jsonc-parser";
import type { Json } from "../protocol";
import { find, isObject, members, parse, rawOf, valueOf, type Path } from "./tree";

export const endOf = (node: Node) => node.offset + node.length;
export const splice = (text: string, from: number, to: number, insert = "") => text.slice(0, from) + insert + text.slice(to);
const lineStart = (text: string, at: number) => text.lastIndexOf("\n", at - 1) + 1;
export const indentAt = (text: string, at: number) => /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? "";
export const startsLine = (text: string, at: number) => text.slice(lineStart(text, at), at).trim() === "";
const same = (a: Json | undefined, b: Json | undefined) => JSON.stringify(a) === JSON.stringify(b);

export const lineEnding = (text: string) => /\r?\n/.exec(text)?.[0] ?? "\n";

/** Writes a value on one line, spaced as a person would. */
export function print(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(print).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${print(item)}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

/** Sets the value at a path, and creates the objects above it. Parts that already agree are left as written. */
export function set(text: string, path: Path, value: Json | undefined): string {
  if (value === undefined) return remove(text, path);
  const node = find(parse(text), path);
  if (!node) return add(text, path, print(value));
  const old = valueOf(node);
  if (same(old, value)) return text;
  if (Array.isArray(old) && Array.isArray(value)) return patchArray(text, path, old, value);
  if (isObject(old) && isObject(value)) {
    const keys = new Set([...Object.keys(value), ...Object.keys(old)]);
    return [...keys].reduce((t, key) => set(t, [...path, key], Object.hasOwn(value, key) ? value[key] : undefined), text);
  }
  // On a port of no fixed type, 2.0 and 2 are a float and an int.
  const keepsPoint = node.type === "number" && rawOf(text, node).includes(".") && /^-?\d+$/.test(print(value));
  return splice(text, node.offset, endOf(node), print(value) + (keepsPoint ? ".0" : ""));
}

function patchArray(text: string, path: Path, old: Json[], next: Json[]): string {
  const shorter = Math.min(old.length, next.length);
  let tail = 0;
  while (old.length !== next.length && tail < shorter && same(old.at(-1 - tail), next.at(-1 - tail))) tail++;
  for (let i = 0; i < shorter - tail; i++) text = set(text, [...path, i], next[i]);
  for (let i = old.length; i > next.length; i--) text = remove(text, [...path, shorter - tail]);
  next.slice(shorter - tail, next.length - tail).forEach((item, i) => (text = add(text, [...path, shorter - tail + i], print(item))));
  return text;
}

/** Adds JSON text as a new key at the end of its object, or as an item before that of the same index. */
export function add(text: string, path: Path, raw: string): string {
  const key = path.at(-1);
  if (key === undefined) return text;
  const above = path.slice(0, -1);
  const parent = find(parse(text), above);
  if (!parent) return add(add(text, above, typeof key === "string" ? "{}" : "[]"), path, raw);
  if (parent.type !== (typeof key === "string" ? "object" : "array")) {
    // One item alone stands for a list of one.
    return add(splice(text, parent.offset, endOf(parent), typeof key === "string" ? "{}" : `[${rawOf(text, parent)}]`), path, raw);
  }
  const item = typeof key === "string" ? `${JSON.stringify(key)}: ${raw}` : raw;
  const children = parent.children ?? [];
  const newline = (at: number) => lineEnding(text) + indentAt(text, at);
  const following = typeof key === "number" ? children[key] : undefined;
  if (following) {
    const at = following.offset;
    return splice(text, at, at, item + "," + (startsLine(text, at) ? newline(at) : " "));
  }
  const last = children.at(-1);
  if (!last)
    return addFirst(text, parent, item, above.length === 1 && startsLine(text, (parent.parent ?? parent).offset) && above[0] !== "view");
  const comma = commaAfter(text, last);
  const from = comma === undefined ? endOf(last) : comma + 1;
  const trailing = comma === undefined ? "" : ",";
  // Items that share their lines stay so; otherwise the new one goes below the last and its comment.
  const lineEnd = /^[ \t]*(\/\/[^\r\n]*|\/\*.*?\*\/[ \t]*)?(?=\r?\n)/.exec(text.slice(from));
  if (!startsLine(text, last.offset)) text = splice(text, from, from, ` ${item}${trailing}`);
  else text = splice(text, from + (lineEnd?.[0].length ?? 0), from + (lineEnd?.[0].length ?? 0), newline(last.offset) + item + trailing);
  return comma === undefined ? splice(text, from, from, ",") : text;
}

function addFirst(text: string, parent: Node, item: string, isSection: boolean): string {
  const [from, to] = [parent.offset + 1, endOf(parent) - 1];
  const inside = text.slice(from, to);
  if (!isSection && !inside.includes("\n")) return splice(text, from, to, inside.trim() + (parent.type === "object" ? ` ${item} ` : item));
  const indent = indentAt(text, parent.offset);
  // The text may be one entry of a file, whose closing brace is indented too.
  const step = /^[ \t]+(?=")/m.exec(text)?.[0].slice(indentAt(text, text.trimEnd().length - 1).length) || "  ";
  return splice(text, from + inside.trimEnd().length, to, lineEnding(text) + indent + step + item + lineEnding(text) + indent);
}

export function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Removes a key or an item, with its comma, and its line if it had one to itself. Comments around it stay. */
export function remove(text: string, path: Path): string {
  const value = find(parse(text), path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  const siblings = node?.parent?.children;
  if (!node?.parent || !siblings) return text;
  const comma = commaAfter(text, node);
  const previous = siblings[siblings.indexOf(node) - 1];
  const spare = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (comma !== undefined) text = splice(text, comma, comma + 1);
  let [from, to] = [node.offset, endOf(node)];
  const [after = "", lineBreak] = /^[ \t]*(\r?\n)?/.exec(text.slice(to)) ?? [];
  if (startsLine(text, from) && lineBreak) [from, to] = [lineStart(text, from), to + after.length];
  else if (comma !== undefined && !lineBreak) to += after.length;
  else if (!startsLine(text, from)) from = text.slice(0, from).trimEnd().length;
  text = splice(text, from, to);
  if (siblings.length === 1) return text.slice(0, node.parent.offset) + text.slice(node.parent.offset).replace(/^([[{])\s+([\]}])/, "$1$2");
  return spare === undefined ? text : splice(text, spare, spare + 1);
}

export function renameKey(text: string, path: Path, name: string): string {
  const key = find(parse(text), path)?.parent?.children?.[0];
  return key ? splice(text, key.offset, endOf(key), JSON.stringify(name)) : text;
}

/** Swaps a key of an object, and its value, with the one before it. */
export function moveUp(text: string, path: Path): string {
  const node = find(parse(text), path)?.parent;
  const siblings = node?.parent?.children ?? [];
  const previous = node && siblings[siblings.indexOf(node) - 1];
  if (!node || !previous) return text;
  return splice(splice(text, node.offset, endOf(node), rawOf(text, previous)), previous.offset, endOf(previous), rawOf(text, node));
}

/** Sets many keys of one object, in a time that does not grow with the square of their number. */
export function setAll(text: string, path: Path, entries: [string, Json][]): string {
  const parent = find(parse(text), path);
  const present = new Map(members(parent));
  const changes = entries.flatMap(([key, value]) => {
    const node = present.get(key);
    return node && !same(valueOf(node), value) ? [{ node, value }] : [];
  });
  for (const { node, value } of changes.sort((a, b) => b.node.offset - a.node.offset)) {
    text = splice(text, node.offset, endOf(node), print(value));
  }
  const [first, ...rest] = entries.filter(([key]) => !present.has(key));
  if (!first) return text;
  text = add(text, [...path, first[0]], print(first[1]));
  const added = find(parse(text), [...path, first[0]])?.parent;
  if (!added) return text;
  const gap = startsLine(text, added.offset) ? lineEnding(text) + indentAt(text, added.offset) : " ";
  return splice(text, endOf(added), endOf(added), rest.map(([key, value]) => `,${gap}${JSON.stringify(key)}: ${print(value)}`).join(""));
}
