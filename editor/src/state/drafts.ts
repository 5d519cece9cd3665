// Unsaved work, kept in the browser for each package.
import type { Buffer } from "./files";
import { useSession } from "./session";
import { complain } from "./ui";

const prefix = () => `draft:${JSON.stringify(useSession.getState().hello?.folder)}:`;
const unkept = new Set<string>();

export function keepDraft(path: string, buffer: Buffer | undefined): void {
  try {
    if (buffer) localStorage.setItem(prefix() + path, JSON.stringify({ text: buffer.text, base: buffer.base }));
    else localStorage.removeItem(prefix() + path);
    unkept.delete(path);
  } catch {
    if (!unkept.has(path)) complain(`The browser has no room to keep ${path}: save it before you leave the page.`);
    unkept.add(path);
  }
}

export function keptDrafts(): [string, Buffer][] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix()));
  return keys.map((key) => [key.slice(prefix().length), JSON.parse(localStorage.getItem(key) ?? "") as Buffer]);
}

addEventListener("beforeunload", (event) => unkept.size > 0 && event.preventDefault());
