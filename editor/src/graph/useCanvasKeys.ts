import { useEffect, useEffectEvent, useRef } from "react";
import type { Position } from "../model/layout";
import { chord, isTyping } from "../shell/keys";
import { selectedNodes } from "../state/graph";
import { canEnter, enter, leaveTo, toggleSolo } from "../state/navigation";
import { useUI } from "../state/ui";
import { addFrame, addNote } from "./annotating";
import { bypassSelected, copyOf, duplicate, pasteAt, removeSelected, selectAll } from "./commands";
import { groupSelected, ungroupNode } from "./subgraphs";

interface Canvas {
  pointer(): Position;
  add(): void;
  frame(): void;
}

/** The canvas has the keyboard and the clipboard unless a field, or another area, has the focus. */
const isForCanvas = (event: Event) =>
  !isTyping(event) && (document.activeElement === document.body || document.activeElement?.closest(".canvas") != null);

export function useCanvasKeys(canvas: Canvas): void {
  // Enter takes the focus from a field, but until the next click or Escape, Backspace and Delete are still meant for its text.
  const typedLast = useRef(false);
  const key = useEffectEvent((event: KeyboardEvent) => {
    if (isTyping(event)) typedLast.current = event.key !== "Escape";
    const erase = typedLast.current ? undefined : removeSelected;
    const active = selectedNodes().at(-1);
    const depth = useUI.getState().trail.length;
    const tab = active && canEnter(active) ? () => enter(active) : depth > 1 ? () => leaveTo(depth - 2) : undefined;
    const commands: Record<string, (() => void) | undefined> = {
      "shift+a": canvas.add,
      "shift+d": () => duplicate(selectedNodes()),
      "mod+a": selectAll,
      "mod+f": () => document.querySelector<HTMLElement>(".canvas .find")?.focus(),
      "mod+g": groupSelected,
      "mod+shift+g": () => ungroupNode(active),
      "shift+f": () => addFrame(canvas.pointer()),
      "shift+n": () => addNote(canvas.pointer()),
      f: canvas.frame,
      m: bypassSelected,
      v: () => toggleSolo(active),
      x: removeSelected,
      delete: erase,
      backspace: erase,
      tab,
    };
    const command = isForCanvas(event) ? commands[chord(event)] : undefined;
    if (command) event.preventDefault();
    command?.();
  });
  const clipboard = useEffectEvent((event: ClipboardEvent) => {
    if (!isForCanvas(event)) return;
    if (event.type === "paste") return pasteAt(event.clipboardData?.getData("text/plain") ?? "", canvas.pointer());
    if (selectedNodes().length === 0) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", copyOf(selectedNodes()));
    if (event.type === "cut") removeSelected();
  });
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("keydown", key, listening);
    addEventListener("pointerdown", () => (typedLast.current = false), { signal: listening.signal, capture: true });
    for (const type of ["copy", "cut", "paste"] as const) document.addEventListener(type, clipboard, listening);
    return () => listening.abort();
  }, []);
}
