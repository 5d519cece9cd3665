import type { KeyboardEvent } from "react";

/** A key handler that runs a command on X, Delete or Backspace. The canvas does not get the key, nor the next, or it would delete a node. */
export const onDeleteKey = (remove: () => void) => (event: KeyboardEvent<HTMLElement | SVGElement>) => {
  if (!["Delete", "Backspace", "x", "X"].includes(event.key) || event.ctrlKey || event.metaKey) return;
  event.stopPropagation();
  event.currentTarget.closest<HTMLElement>(".area")?.focus(); // the focused element may be the one that goes
  remove();
};
