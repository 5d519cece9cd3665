// Makes a control for each of a graph's inputs.
import type { Input, InputValue } from "../types.js";
import { clamp, make } from "./dom.js";

export interface Control {
  row: HTMLElement;
  show(value: InputValue): void;
}

type Change = (value: InputValue) => void;

interface Fields {
  elements: HTMLElement[];
  show(value: InputValue): void;
}

const tidy = (x: number) => String(Number.isInteger(x) ? x : Number(x.toPrecision(4)));

function numberField(label: string, { type, min, max }: Input, change: (value: number) => void): HTMLInputElement {
  const field = make("input", { type: "number", step: type === "int" ? "1" : "any", ariaLabel: label });
  field.onchange = () => {
    const value = clamp(field.valueAsNumber, min ?? -Infinity, max ?? Infinity);
    if (Number.isFinite(value)) change(type === "int" ? Math.round(value) : value);
  };
  return field;
}

function numberFields(input: Input, change: Change): Fields {
  const start = Number(input.value);
  const reach = 2 * Math.abs(start) || (input.type === "int" ? 10 : 1);
  const [min, max] = input.slider ?? [input.min ?? (start > 0 ? 0 : start - reach), input.max ?? Math.max(start, 0) + reach];
  const field = numberField(`${input.name} value`, input, change);
  const slider = make("input", { type: "range", min: `${min}`, max: `${max}`, step: field.step, ariaLabel: input.name });
  slider.oninput = () => change(slider.valueAsNumber);
  return { elements: [slider, field], show: (value) => (slider.value = field.value = tidy(Number(value))) };
}

function vectorFields(input: Input, change: Change): Fields {
  let vector = input.value as number[];
  const fields = vector.map((_, i) => numberField(`${input.name} ${"xyzw"[i]}`, input, (x) => change(vector.with(i, x))));
  const show = (value: InputValue) => (vector = value as number[]).forEach((x, i) => fields[i] && (fields[i].value = tidy(x)));
  return { elements: fields, show };
}

const encode = (x: number) => (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);
const decode = (x: number) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);

/** A colour is linear and may be brighter than 1, so the picker chooses its hue and a number scales that. */
function colorFields(input: Input, change: Change): Fields {
  let alpha: number[] = [];
  const emit = () => {
    const channels = [1, 3, 5].map((at) => decode(parseInt(picker.value.slice(at, at + 2), 16) / 255));
    change([...channels.map((x) => x * (Math.max(intensity.valueAsNumber, 0) || 0)), ...alpha]);
  };
  const picker = make("input", { type: "color", ariaLabel: input.name, oninput: emit });
  const intensity = make("input", {
    type: "number",
    step: "any",
    title: "Intensity",
    ariaLabel: `${input.name} intensity`,
    onchange: emit,
  });
  const show = (value: InputValue) => {
    const channels = (value as number[]).slice(0, 3);
    const scale = Math.max(1, ...channels);
    const hex = (x: number) => Math.round(255 * encode(Math.max(x, 0) / scale)).toString(16);
    alpha = (value as number[]).slice(3);
    if (picker.matches(":focus")) return; // Scaling the colour again would move it under the pointer.
    picker.value = `#${channels.map((x) => hex(x).padStart(2, "0")).join("")}`;
    intensity.value = tidy(scale);
  };
  return { elements: [picker, intensity], show };
}

function fieldsOf(input: Input, change: Change): Fields {
  const { name: ariaLabel, value, choices } = input;
  if (Array.isArray(value)) return (input.type === "color" ? colorFields : vectorFields)(input, change);
  if (typeof value === "number") return numberFields(input, change);
  if (typeof value === "boolean") {
    const box = make("input", { type: "checkbox", ariaLabel, onchange: () => change(box.checked) });
    return { elements: [box], show: (value) => (box.checked = Boolean(value)) };
  }
  const options = choices?.map((choice) => make("option", { value: choice }, choice));
  const field = options ? make("select", { ariaLabel }, ...options) : make("input", { type: "text", ariaLabel });
  field.onchange = () => change(field.value);
  return { elements: [field], show: (value) => (field.value = String(value)) };
}

export function makeControl(input: Input, change: Change): Control {
  const { elements, show } = fieldsOf(input, change);
  const row = make("div", { className: "row" }, make("span", { className: "name" }, input.name), make("div", {}, ...elements));
  if (input.doc) row.append(make("small", {}, input.doc));
  show(input.value ?? null);
  return { row, show: (value) => show(value === null || typeof value !== typeof input.value ? (input.value ?? null) : value) };
}
