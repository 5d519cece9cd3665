import { redo, saveAll, undo } from "../state/files";
import { useSession } from "../state/session";
import { useUI } from "../state/ui";
import { togglePlaying } from "../viewport/transport";

/** Names a key press, as in "mod+shift+z". mod is Ctrl or ⌘. */
export function chord({
  ctrlKey,
  metaKey,
  altKey,
  shiftKey,
  key,
}: Pick<KeyboardEvent, "ctrlKey" | "metaKey" | "altKey" | "shiftKey" | "key">): string {
  return `${ctrlKey || metaKey ? "mod+" : ""}${altKey ? "alt+" : ""}${shiftKey ? "shift+" : ""}${key.toLowerCase()}`;
}

export const isTyping = ({ target }: { target: EventTarget | null }) =>
  target instanceof Element && target.closest("input:not([type=checkbox], [type=color]), select, .cm-editor") !== null;

/** Saves, or for the showcase asks where to. */
export function save(): void {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur(); // which commits what is being typed
  if (useSession.getState().hello?.folder) void saveAll();
  else useUI.setState({ dialog: "copy" });
}

export function onKey(event: KeyboardEvent): void {
  const inField = isTyping(event) && event.target instanceof HTMLInputElement; // which has an undo of its own
  const commands: Record<string, (() => void) | false> = {
    "mod+s": save,
    "mod+o": () => useUI.setState({ dialog: "open" }),
    "mod+z": !inField && undo,
    "mod+shift+z": !inField && redo,
    "mod+y": !inField && redo,
    " ":
      !isTyping(event) && !(event.target instanceof Element && event.target.matches(":is(button, input):focus-visible")) && togglePlaying,
  };
  const command = commands[chord(event)];
  if (!command) return;
  event.preventDefault();
  command();
}
