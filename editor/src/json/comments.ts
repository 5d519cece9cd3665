// Moves a key and its value within a JSON text, with the comments that belong to it.
import { createScanner } from "jsonc-parser";
import { add, commaAfter, endOf, indentAt, lineEnding, remove, splice, startsLine } from "./edit";
import { find, parse, rawOf, type Path } from "./tree";

export interface Member {
  /** The value, with its later lines indented from its first. */
  raw: string;
  /** The comments on the lines above the key. */
  above: string[];
  /** The comments that follow the value on its last line. */
  after: string[];
}

function commentsBetween(text: string, from: number, to: number): { at: number; text: string }[] {
  const found: { at: number; text: string }[] = [];
  const scanner = createScanner(text);
  for (scanner.setPosition(from); scanner.getPosition() < to;) {
    scanner.scan();
    const at = scanner.getTokenOffset();
    if (text[at] === "/") found.push({ at, text: text.slice(at, scanner.getPosition()) });
  }
  return found;
}

export const commentsIn = (text: string) => commentsBetween(text, 0, text.length).map((comment) => comment.text);

/** Removes a key with its comments, and returns the rest of the text. */
export function take(text: string, path: Path): { text: string; member: Member } {
  const value = find(parse(text), path);
  const property = value?.parent;
  if (!value || !property?.parent?.children) throw new Error(`The text has no ${path.join(".")}.`);
  const siblings = property.parent.children;
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(property) + step]);
  const gapAbove = commentsBetween(text, ((previous && commaAfter(text, previous)) ?? property.parent.offset) + 1, property.offset);
  const first = gapAbove.find(({ at }) => startsLine(text, at))?.at ?? property.offset;
  const end = (commaAfter(text, property) ?? endOf(property) - 1) + 1;
  const after = commentsBetween(text, end, next?.offset ?? endOf(property.parent)).filter(({ at }) => !text.slice(end, at).includes("\n"));
  const indent = indentAt(text, property.offset);
  const dedented = (raw: string) => raw.replaceAll("\r\n", "\n").replaceAll(`\n${indent}`, "\n");
  const member = {
    raw: dedented(rawOf(text, value)),
    above: [...gapAbove.filter(({ at }) => at >= first), ...commentsBetween(text, property.offset, value.offset)].map((c) =>
      dedented(c.text),
    ),
    after: after.map((comment) => dedented(comment.text)),
  };
  const last = after.at(-1);
  return { text: remove(splice(splice(text, end, last ? last.at + last.text.length : end), first, property.offset), path), member };
}

/** Adds a key at the end of its object, with its comments. */
export function put(text: string, path: Path, { raw, above, after }: Member): string {
  text = add(text, path, "0");
  const property = find(parse(text), path)?.parent;
  if (!property) return text;
  const newline = lineEnding(text) + indentAt(text, property.offset);
  const indented = (lines: string) => lines.replace(/\r?\n/g, newline);
  const end = (commaAfter(text, property) ?? endOf(property) - 1) + 1;
  const hidesRest = after.at(-1)?.startsWith("//") && !/^[ \t]*\r?\n/.test(text.slice(end));
  text = splice(text, end, end, indented(after.map((comment) => ` ${comment}`).join("") + (hidesRest ? "\n" : "")));
  text = splice(text, endOf(property) - 1, endOf(property), indented(raw));
  return splice(text, property.offset, property.offset, indented(above.map((comment) => `${comment}\n`).join("")));
}
