/** Makes an element. Strings among its children become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const icons = {
  play: "M5 3l8 5-8 5z",
  pause: "M5 3v10M11 3v10",
  sliders: "M2 5h12M2 11h12M6 3v4M10 9v4",
  camera: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
};

/** Gives a button an icon, and a label for tooltips and screen readers. */
export function setIcon(button: HTMLButtonElement, icon: keyof typeof icons, label: string): HTMLButtonElement {
  if (button.title === label) return button;
  const create = (tag: string) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [create("svg"), create("path")];
  svg.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", icons[icon]);
  svg.append(path);
  button.replaceChildren(svg);
  button.title = button.ariaLabel = label;
  return button;
}

export const clamp = (x: number, least: number, most: number) => Math.min(Math.max(x, least), most);
