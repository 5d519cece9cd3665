// What the artist's gestures do to a graph's text.
import { add, lineEnding, print, remove, renameKey, set, setAll } from "../json/edit";
import { get, isObject, type Path } from "../json/tree";
import type { Json, JsonObject, Port } from "../protocol";
import { cardId, pathOf, wireText, type Card, type Graph, type Row, type Section, type Wire } from "./graph";
import type { Place, Places } from "./layout";
import { isFixedFile, isRamp, isText, isWireOnly, startingValue, widthOf } from "./ports";
import { freeName, isIdentifier, referencesIn, renamedIn } from "./references";

export const emptyGraph = '{\n  "procGraph": 1,\n  "nodes": {},\n  "outputs": {}\n}\n';

export function writeLayout(text: string, places: Places): string {
  const rounded = [...places].map(([id, [x, y]]): [string, Json] => [id, [Math.round(x), Math.round(y)]]);
  return setAll(text, ["layout"], rounded);
}

export const nameFor = (graph: Graph, section: Section, wanted: string) =>
  freeName(wanted, (name) => graph.cards.has(cardId(section, name)));

/** Adds a card. The others' places are written too, or they would be laid out anew around it when the file is next opened. */
export function addCard(text: string, section: Section, name: string, value: JsonObject, places: Places, at: Place): string {
  return writeLayout(add(text, [section, name], print(value)), new Map([...places, [cardId(section, name), at]]));
}

export function connect(text: string, from: Card, output: number, to: Card, place: Pick<Row, "path" | "port">): string {
  const wire = wireText(from, output);
  return set(text, pathOf(to, place.path), isText(place.port) ? { expr: wire } : wire);
}

/** Takes wires out. One within a longer expression becomes a 0, so that the rest of it is kept. */
export function disconnect(text: string, wires: Wire[]): string {
  // From the last, so that a list's earlier items keep their indices. Tests run this in Node 18, which has no toReversed.
  for (const { from, to, row } of [...wires].reverse()) {
    if (row.wired) text = remove(text, pathOf(to, row.path));
    for (const { path } of row.wired ? [] : row.expressions) {
      const expression = get(text, pathOf(to, path));
      if (typeof expression !== "string") continue;
      const zeroed = referencesIn(expression, (name) => name === from.id).reduceRight(
        (e, { from, to, member }) => e.slice(0, from) + "0" + e.slice(to + (member ? member.length + 1 : 0)),
        expression,
      );
      text = set(text, pathOf(to, path), zeroed === "0" ? 0 : zeroed);
    }
  }
  return text;
}

/** Removes cards and wires. An expression that reads a removed card is kept as it is, and shows its error. */
export function removeAll(graph: Graph, cards: Card[], wires: Wire[]): string {
  const cut = graph.wires.filter((w) => !cards.includes(w.to) && (cards.includes(w.from) ? w.row.wired : wires.includes(w)));
  return cards.reduce((text, card) => remove(remove(text, pathOf(card)), ["layout", card.id]), disconnect(graph.text, cut));
}

function renameReferences(graph: Graph, names: Map<string, string>): string {
  const inCards = [...graph.cards.values()].flatMap((card) =>
    card.rows.flatMap((row) => row.expressions).map(({ path, text }) => ({ path: pathOf(card, path), text })),
  );
  return [...inCards, ...graph.settings].reduce((text, { path, text: expression }) => {
    const renamed = renamedIn(expression, names);
    return renamed === expression ? text : set(text, path, renamed);
  }, graph.text);
}

/** Why a card cannot take a name, if it cannot. */
export function nameFault(graph: Graph, card: Card, name: string): string | undefined {
  if (graph.cards.has(cardId(card.section, name))) return `The name ${name} is taken.`;
  if (name === "" || (card.section !== "outputs" && !isIdentifier(name))) return "A name is a letter, then letters, digits or _.";
}

export function rename(graph: Graph, card: Card, name: string): string {
  const id = cardId(card.section, name);
  let text = renameReferences(graph, new Map([[card.id, id]]));
  const defaults = JSON.stringify(card.ports.map((port) => port.default));
  const random = /\brand/.test(card.raw + defaults) || card.ports.some((port) => port.name === "seed");
  if (card.section === "nodes" && (random || card.value.seedName !== undefined)) {
    const seedName = card.value.seedName ?? card.name;
    text = set(text, pathOf(card, ["seedName"]), seedName === name ? undefined : seedName);
  }
  return renameKey(renameKey(text, pathOf(card), name), ["layout", card.id], id);
}

export function toggleBypass(text: string, cards: Card[]): string {
  const nodes = cards.filter((card) => card.section === "nodes");
  const on = nodes.some((card) => card.value.bypass !== true);
  return nodes.reduce((t, card) => set(t, pathOf(card, ["bypass"]), on ? true : undefined), text);
}

/** The input that could stand for a port with this value, if there is one: an input's default is a plain value. */
export function inputFor(port: Port, given: Json | undefined): JsonObject | undefined {
  const value = given ?? startingValue(port);
  const doc: JsonObject = port.doc ? { doc: port.doc } : {};
  if (isWireOnly(port)) return given === undefined ? { type: port.type, ...doc } : undefined;
  if (isText(port)) {
    const choices: JsonObject = port.choices ? { choices: port.choices } : {};
    return typeof value === "string" && !isFixedFile(port) ? { type: "text", default: value, ...choices, ...doc } : undefined;
  }
  if (!isRamp(value) && JSON.stringify(value).includes('"')) return undefined;
  const byShape = isRamp(value) ? "ramp" : Array.isArray(value) ? `vec${value.length}` : typeof value === "boolean" ? "bool" : "float";
  const type = port.type === "any" ? byShape : port.type;
  if (type !== "ramp" && !widthOf(type)) return undefined;
  const input: JsonObject = { type, default: value };
  const { min = port.range?.min, max = port.range?.max } = port.slider ?? {};
  const numbers = [value].flat().map(Number);
  if (min !== undefined) input.min = Math.min(min, ...numbers);
  if (max !== undefined) input.max = Math.max(max, ...numbers);
  return { ...input, ...doc };
}

export function expose(graph: Graph, path: Path, port: Port, builtIn: string[]): string {
  const input = inputFor(port, get(graph.text, path));
  const wanted = String(path.findLast((step) => typeof step === "string" && isIdentifier(step)) ?? "input");
  const name = freeName(wanted, (n) => graph.cards.has(`$${n}`) || builtIn.includes(n));
  if (!input) return graph.text;
  return set(add(graph.text, ["inputs", name], print(input)), path, isText(port) ? { expr: `$${name}` } : `$${name}`);
}

/** Cards as a graph file of their own, each as it was written. */
export function copyText(cards: Card[], places: Places): string {
  const text = cards.reduce((t, card) => add(t, pathOf(card), card.raw), '{\n  "procGraph": 1\n}\n');
  return writeLayout(text, new Map(cards.map((card) => [card.id, places.get(card.id) ?? [0, 0]])));
}

/** Adds the cards of another graph under free names, with their top left corner at a place. Gives their ids too. */
export function paste(
  graph: Graph,
  places: Places,
  clip: Graph,
  clipPlaces: Places,
  at: Place,
  reread: (text: string) => Graph | undefined,
) {
  const ids = new Map<string, string>();
  const names = new Map<string, string>();
  for (const { id, section, name } of clip.cards.values()) {
    const taken = (other: string) => graph.cards.has(other) || (other !== id && clip.cards.has(other)) || [...ids.values()].includes(other);
    const free = freeName(name, (n) => taken(cardId(section, n)));
    names.set(id, free);
    ids.set(id, cardId(section, free));
  }
  const corner = [0, 1].map((axis) => Math.min(...[...clipPlaces.values()].map((place) => place[axis] ?? 0))) as Place;
  const all = new Map(places);
  let text = graph.text;
  for (const card of reread(renameReferences(clip, ids))?.cards.values() ?? []) {
    const [x, y] = clipPlaces.get(card.id) ?? corner;
    text = add(text, [card.section, names.get(card.id) ?? card.name], card.raw.replace(/\r?\n/g, lineEnding(graph.text)));
    all.set(ids.get(card.id) ?? card.id, [at[0] + x - corner[0], at[1] + y - corner[1]]);
  }
  return { text: writeLayout(text, all), ids: [...ids.values()] };
}

/** Removes a value, and the table that it was the last entry of. */
export function reset(text: string, path: Path): string {
  text = remove(text, path);
  const above = get(text, path.slice(0, -1));
  return path.length === 4 && isObject(above) && Object.keys(above).length === 0 ? remove(text, path.slice(0, -1)) : text;
}
