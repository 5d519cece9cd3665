// Strokes on a grid of 16.
const paths = {
  play: "M5 3l8 5-8 5z",
  pause: "M5 3v10M11 3v10",
  start: "M4 3v10M13 3L6 8l7 5z",
  loop: "M3 8V7a3 3 0 013-3h7m-2-2l2 2-2 2M13 8v1a3 3 0 01-3 3H3m2 2l-2-2 2-2",
  sweep: "M8 8c-2-4-6.5-4-6.5 0S6 12 8 8s6.5-4 6.5 0S10 12 8 8z",
  undo: "M3 6h7a3.5 3.5 0 010 7H6M6 3L3 6l3 3",
  redo: "M13 6H6a3.5 3.5 0 000 7h4M10 3l3 3-3 3",
  plus: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  more: "M8 3.5v.1M8 8v.1M8 12.5v.1",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  camera: "M2 4.5h8v7H2zM10 7l4-2v6l-4-2",
  arrange: "M2 6h4v4H2zM10 2h4v4h-4zM10 10h4v4h-4zM6 8h2M10 4H8v8h2",
  eye: "M1.5 8C4 3 12 3 14.5 8 12 13 4 13 1.5 8zM8 7.2v1.6",
  mute: "M1.5 7C4 12 12 12 14.5 7M4 10l-1 2M8 11v2M12 10l1 2",
  bypass: "M2 11h3V5h6v6h3",
  copy: "M6 6h7v7H6zM3 10V3h7",
  trash: "M3 4h10M6 4V2.5h4V4M4.5 4l.5 9.5h6l.5-9.5",
  enter: "M9 3h4v10H9M2 8h8M7 5l3 3-3 3",
  group: "M5 2H2v12h3M11 2h3v12h-3M5.5 6h5v4h-5z",
  frame: "M2 3h12v10H2zM2 6h12",
  note: "M3 2.5h10V10l-3.5 3.5H3zM13 10H9.5v3.5M5.5 6h5",
  folder: "M2 4h4l1.5 1.5H14V13H2z",
  curve: "M2 13C9 13 7 3 14 3",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
  right: "M6 4l4 4-4 4",
  down: "M4 6l4 4 4-4",
  move: "M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2",
  rotate: "M13.5 8a5.5 5.5 0 11-2-4.2M12 1.5V4.5H9",
  scale: "M2 9h5v5H2zM7 9l7-7M10 2h4v4",
  snap: "M3 2v6a5 5 0 0010 0V2h-3v6a2 2 0 01-4 0V2zM3 5h3M10 5h3",
  outlines: "M8 1.5L14 4.5v7l-6 3-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7",
  keys: "M1.5 4h13v8h-13zM5 9.5h6M4.5 6.5h.1M8 6.5h.1M11.5 6.5h.1",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden>
      <path d={paths[name]} />
    </svg>
  );
}
