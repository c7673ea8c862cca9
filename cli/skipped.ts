import { warn } from "./terminal";

const MOST_KINDS = 10;
const MOST_NAMES = 5;

function firstOf(names: string[], most: number): string {
  const others = names.length - most;
  return names.slice(0, most).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

/** What a command passes over, told in a line for each kind. */
export class Skipped {
  private readonly kinds = new Map<string, Set<string>>();

  add(kind: string, path: string): void {
    this.kinds.set(kind, (this.kinds.get(kind) ?? new Set<string>()).add(path));
  }

  report(): void {
    // Kinds named by an extension go last: only of those can there be many.
    const kinds = [...this.kinds].sort(([a], [b]) => Number(a.startsWith(".")) - Number(b.startsWith(".")));
    const rest = kinds.splice(MOST_KINDS).flatMap(([, paths]) => [...paths]);
    if (rest.length) kinds.push(["other files", new Set(rest)]);
    for (const [kind, paths] of kinds) warn(`Skipped ${kind}: ${firstOf([...paths].sort(), MOST_NAMES)}`);
  }
}
