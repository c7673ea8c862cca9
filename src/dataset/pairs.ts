import type { Random } from "../base/random";
import { dot } from "../base/vectors";
import { range } from "../base/maths";
import { Scores } from "./scores";

/** About the most pairs of one identity that are compared. */
const GENUINE_LIMIT = 2000;
/** How many pictures of earlier identities each new picture is compared with. */
const GALLERY = 256;

/** Every pair of the items, or as many random pairs as the limit. */
export function pairsOf<T>(items: readonly T[], random: Random): [T, T][] {
  const { length } = items;
  if ((length * (length - 1)) / 2 <= GENUINE_LIMIT) {
    return items.flatMap((item, i) => items.slice(0, i).map((earlier): [T, T] => [earlier, item]));
  }
  return range(GENUINE_LIMIT).map(() => {
    const first = Math.floor(random.uniform(0, length));
    return [items[first], items[(first + Math.floor(random.uniform(1, length))) % length]];
  });
}

/** Genuine and impostor scores of identities that arrive one at a time. Exact for small sets, sampled for large. */
export class PairScores {
  readonly genuine = new Scores();
  readonly impostor = new Scores();
  /** A uniform sample of the pictures so far. */
  private readonly gallery: Float32Array[] = [];
  private seen = 0;

  constructor(private readonly random: Random) {}

  addIdentity(embeddings: Float32Array[]): void {
    const { gallery, random } = this;
    const pairs = pairsOf(embeddings, random);
    const allPairs = (embeddings.length * (embeddings.length - 1)) / 2;
    for (const [a, b] of pairs) this.genuine.add(dot(a, b), allPairs / pairs.length);
    for (const embedding of embeddings) {
      for (const stranger of gallery) this.impostor.add(dot(embedding, stranger), this.seen / gallery.length);
    }
    for (const embedding of embeddings) {
      const place = ++this.seen <= GALLERY ? gallery.length : Math.floor(random.uniform(0, this.seen));
      if (place < GALLERY) gallery[place] = embedding;
    }
  }
}
