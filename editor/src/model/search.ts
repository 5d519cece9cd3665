// Ranked search of node types, by the rules that `procgen nodes` follows in internal/tool/reference/search.go.
import type { Graph } from "./graph";

export interface Searchable {
  type: string;
  doc: string;
  /** With the closest first. */
  keywords?: string[];
}

/** A text's lower-case words, without the s of a plural. */
const words = (text: string) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((w) => (w.length > 3 ? w.replace(/s$/, "") : w));

/** Prefers an earlier source, and within one a whole word to the start of a word. */
function rankWord(sources: string[][], word: string): number {
  const at = sources.findIndex((source) => source.some((other) => other.startsWith(word)));
  return at < 0 ? Infinity : 2 * at + (sources[at]?.includes(word) ? 2 : 3);
}

/** Lower for a better match, and infinite for none. A whole name comes first, then a whole keyword, and then single words. */
function rank({ type, doc, keywords = [] }: Searchable, asked: string[]): number {
  const isAsked = (text: string) => words(text).join("") === asked.join("");
  if (isAsked(type) || isAsked(type.slice(type.lastIndexOf(".") + 1))) return 0;
  const at = keywords.findIndex(isAsked);
  if (at >= 0) return 1 + at / (at + 1);
  const sources = [`${type} ${type.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")}`, keywords.join(" "), doc].map(words);
  return asked.reduce((sum, word) => sum + rankWord(sources, word), 0);
}

/** The entries that match every word of the query, with the best match first. An empty query matches all. */
export function search<T extends Searchable>(all: T[], query: string): T[] {
  const asked = words(query);
  if (asked.length === 0) return all;
  return all
    .map((entry) => ({ entry, rank: rank(entry, asked) }))
    .filter(({ rank }) => rank < Infinity)
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}

/** The ids of the nodes that have a text as their name, then within their name, and then within their type. */
export function findNodes(graph: Graph, text: string): string[] {
  const wanted = text.trim().toLowerCase();
  const nodes = wanted ? [...graph.nodes.values()] : [];
  const found = [
    ...nodes.filter(({ name }) => name.toLowerCase() === wanted),
    ...nodes.filter(({ id }) => id.toLowerCase().includes(wanted)),
    ...nodes.filter(({ type }) => type.toLowerCase().includes(wanted)),
  ];
  return [...new Set(found)].map(({ id }) => id);
}
