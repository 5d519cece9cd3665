import { ProcgenError } from "../types.js";

/** Fetches a file, or returns nothing if there is none. Many servers answer any unknown address with a page, which counts as none. */
export async function find(url: URL, signal?: AbortSignal): Promise<Response | undefined> {
  const response = await fetch(url, { signal }).catch((cause: Error) => {
    const advice = url.protocol === "file:" ? "A browser plays this page only from a web server." : cause.message;
    throw new ProcgenError(`${url.pathname} could not be fetched. ${advice}`, "network");
  });
  if (response.status === 404 || response.status === 403) return undefined;
  if (!response.ok) throw new ProcgenError(`${url.pathname} could not be fetched. The server answered ${response.status}.`, "network");
  return response.headers.get("Content-Type")?.startsWith("text/html") ? undefined : response;
}

/** Where a graph comes from: the bytes of an archive, or a file in a folder on a web server. */
export interface Source {
  data?: Uint8Array;
  url?: string;
  name?: string;
}

export async function fetchSource(address: string | URL, signal?: AbortSignal): Promise<Source> {
  const url = new URL(address, document.baseURI);
  if (/\.(procGraph|vfx\.ron)$/i.test(url.pathname)) {
    return { url: new URL(".", url).href, name: decodeURIComponent(url.pathname.slice(url.pathname.lastIndexOf("/") + 1)) };
  }
  const response = await find(url, signal);
  if (!response) throw new ProcgenError(`There is no graph at ${url.pathname}.`, "network");
  return { data: new Uint8Array(await response.arrayBuffer()) };
}
