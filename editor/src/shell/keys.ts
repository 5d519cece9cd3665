import { saveFiles } from "../state/disk";
import { redo, undo } from "../state/history";
import { useSession } from "../state/session";
import { showDialog, showError } from "../state/ui";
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
  target instanceof Element && target.closest("input:not([type=checkbox], [type=color]), select, textarea, .cm-editor") !== null;

const isField = (target: unknown) => target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;

/** Saves all unsaved files. For the showcase, it asks which folder to copy it to. */
export function save(): void {
  if (isField(document.activeElement)) document.activeElement.blur(); // blurring commits what is being typed
  if (useSession.getState().hello?.folder) saveFiles().catch(showError);
  else showDialog("copy");
}

export function onKey(event: KeyboardEvent): void {
  const inField = isTyping(event) && isField(event.target); // an input has its own undo
  const commands: Record<string, (() => void) | false> = {
    "mod+s": save,
    "mod+o": () => showDialog("open"),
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
