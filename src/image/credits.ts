/** All that an export keeps of its original's metadata. */
export interface Credits {
  authors?: string[];
  copyright?: string;
  caption?: string;
  /** ISO 8601, as exact as the original: from a year alone, to seconds with a time zone. */
  captured?: string;
  /** Pixels an inch, across and down. */
  resolution?: [number, number];
}
