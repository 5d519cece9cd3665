import { isObject, own, type Path } from "../json/tree";
import type { Json, Port, Registry, Signature } from "../protocol";

export const anyPort: Port = { type: "any", field: true };
const widths: Record<string, number> = { float: 1, int: 1, bool: 1, vec2: 2, vec3: 3, vec4: 4, color: 4 };

/** How many numbers a type holds; 0 if it is not numeric. */
export const widthOf = (type: string) => own(widths, type) ?? 0;
export const isText = (port: Port) => port.type === "text" || port.type === "file";
/** Whether a port names a file that gives the node its ports, and so cannot be computed. */
export const isFixedFile = (port: Port) => port.extensions?.some((extension) => [".procGraph", ".module"].includes(extension)) ?? false;
export const isCompound = (port: Port) => port.type === "list" || port.type === "table" || port.type === "object";

/** Whether a port can be given only a wire, such as geometry. */
export const isWireOnly = (port: Port) => !widthOf(port.type) && !isText(port) && !isCompound(port) && !["any", "ramp"].includes(port.type);
export const isRamp = (value: Json | undefined) => isObject(value) && Array.isArray(value.keys);

/** Whether an output of one type may be wired to an input of another. Scalars fill vectors. */
export function accepts(input: string, output: string): boolean {
  if (input === output || input === "any" || output === "any") return true;
  if (input === "file") return output === "text";
  const [wanted, given] = [widthOf(input), widthOf(output)];
  return wanted > 0 && (given === 1 || given === wanted || (input === "color" && given === 3));
}

/** A list port's items: one item alone counts as a list of one. */
export const itemsOf = (value: Json | undefined): Json[] => (value === undefined ? [] : Array.isArray(value) ? value : [value]);

/** The port of one entry of a table: from the node's file, or else from the attribute of that name. */
export function entryPort(table: Port, name: string, signature: Signature | undefined, registry: Registry): Port {
  const declared = own(signature?.tables, table.name ?? "")?.find((p) => p.name === name);
  if (declared) return declared;
  const element = table.element ?? anyPort;
  const attribute = element.type === "any" && element.field ? registry.attributes.find((p) => p.name === name) : undefined;
  return { ...element, ...attribute, name };
}

const plainRamp: Json = {
  keys: [
    [0, 0],
    [1, 1],
  ],
};

/** A value for a port that has none yet. */
export function startingValue(port: Port): Json {
  if (port.default !== undefined) return port.default;
  if (port.type === "object") {
    const given = (port.members ?? []).filter((m) => m.required || m.default !== undefined);
    return Object.fromEntries(given.map((m) => [m.name, startingValue(m)]));
  }
  if (port.type === "list") return [];
  if (port.type === "table") return {};
  if (port.type === "ramp") return plainRamp;
  if (port.type === "bool") return false;
  if (port.type === "color") return [1, 1, 1, 1];
  if (isText(port) || isWireOnly(port)) return port.choices?.[0] ?? "";
  const zero = Math.min(Math.max(0, port.range?.min ?? 0), port.range?.max ?? Infinity);
  return widthOf(port.type) > 1 ? Array<number>(widthOf(port.type)).fill(zero) : zero;
}

/** What clearing a number leaves: nothing if the file may leave the port out, and otherwise its starting value. */
export const clearedValue = (port: Port, path: Path) =>
  port.required || typeof path.at(-1) === "number" ? startingValue(port) : undefined;
