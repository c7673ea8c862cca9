import type { Theta } from "../confignet/parameters";

/** Lines end in a newline, so a file can grow a row at a time. */
export const csvHeader = (labels: string[]): string => `${["file", ...labels].join(",")}\n`;

/** Numbers are written in full, so they read back exactly. */
export const csvRow = (labels: string[], file: string, theta: Theta): string =>
  `${[file, ...labels.map((id) => theta[id])].join(",")}\n`;
