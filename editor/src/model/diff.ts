// The lines in which two texts differ.

export interface ChangedLine {
  /** Which of the texts has the line. */
  side: "old" | "new";
  /** Its number in that text, from 1. */
  line: number;
  text: string;
}

const maxCells = 16_000_000; // of the table; beyond it, all between the first and the last change counts as changed

/** Lists the lines that are not in the longest sequence that both texts share. */
export function changedLines(old: string, next: string): ChangedLine[] {
  const [a, b] = [old.split(/\r?\n/), next.split(/\r?\n/)];
  let [head, n, m] = [0, a.length, b.length];
  while (n > 0 && m > 0 && a[head] === b[head]) [head, n, m] = [head + 1, n - 1, m - 1];
  while (n > 0 && m > 0 && a[head + n - 1] === b[head + m - 1]) [n, m] = [n - 1, m - 1];
  const compared = n * m <= maxCells;
  const table = new Uint16Array(compared ? (n + 1) * (m + 1) : 0);
  const shared = (i: number, k: number) => table[i * (m + 1) + k] ?? 0; // the lines that both have from i and k on
  const same = (i: number, k: number) => compared && i < n && k < m && a[head + i] === b[head + k];
  for (let i = n - 1; compared && i >= 0; i--) {
    for (let k = m - 1; k >= 0; k--)
      table[i * (m + 1) + k] = same(i, k) ? shared(i + 1, k + 1) + 1 : Math.max(shared(i + 1, k), shared(i, k + 1));
  }
  const changes: ChangedLine[] = [];
  for (let [i, k] = [0, 0]; i < n || k < m;) {
    if (same(i, k)) [i, k] = [i + 1, k + 1];
    else if (k === m || (i < n && shared(i + 1, k) >= shared(i, k + 1)))
      changes.push({ side: "old", text: a[head + i] ?? "", line: head + ++i });
    else changes.push({ side: "new", text: b[head + k] ?? "", line: head + ++k });
  }
  return changes;
}
