// A link's fragment is `vVERSION-MODEL-PAYLOAD`, where the payload is one whole number and a checksum.
import CRC32 from "crc-32";
import { fromNewerVersion } from "./versions";

const VERSION = 2;
/** Letters and digits only: chat programs take `_` and `*` for formatting, and drop a final `-`. */
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const CHECKSUM_DIGITS = 5;
const LONGEST = 4000;

export const damagedLink = (): Error =>
  new Error("This link is damaged or cut short. Ask for it again, and copy all of it.");

function digitsOf(number: bigint): string {
  let text = "";
  for (let rest = number; rest > 0n; rest /= 62n) text = DIGITS[Number(rest % 62n)] + text;
  return text;
}

const checksum = (text: string): string =>
  digitsOf(BigInt(CRC32.str(text) >>> 0))
    .padStart(CHECKSUM_DIGITS, "0")
    .slice(-CHECKSUM_DIGITS);

/** A value from 0 to below its radix. */
export type LinkField = [value: number, radix: number];

export function writeFields(model: string, fields: LinkField[]): string {
  const number = fields.reduceRight((rest, [value, radix]) => rest * BigInt(radix) + BigInt(value), 1n);
  const text = `v${VERSION}-${model}-${digitsOf(number)}`;
  return text + checksum(text);
}

/** Checks a link or its fragment. Punctuation after it, and line breaks in it, are ignored. */
export function inspectLink(link: string): { version: number; model: string; payload: string } {
  const text = link
    .slice(link.indexOf("#") + 1)
    .slice(0, LONGEST)
    .replace(/\s|%20|%0A|%0D/gi, "");
  const version = Number(/^v(\d+)-/.exec(text)?.[1]);
  if (version > VERSION) throw fromNewerVersion("This link was");
  const [whole, model, digits] = /^v[1-9]-([0-9a-f]{8})-([0-9A-Za-z]+)/.exec(text) ?? [];
  if (!whole || checksum(whole.slice(0, -CHECKSUM_DIGITS)) !== whole.slice(-CHECKSUM_DIGITS)) throw damagedLink();
  return { version, model, payload: digits.slice(0, -CHECKSUM_DIGITS) };
}

/** Gives `read` the fields in order. Throws unless it takes exactly those that there are. */
export function readFields<T>(payload: string, read: (take: (radix: number) => number) => T): T {
  let rest = [...payload].reduce((number, digit) => number * 62n + BigInt(DIGITS.indexOf(digit)), 0n);
  const result = read((radix) => {
    const value = Number(rest % BigInt(radix));
    rest /= BigInt(radix);
    if (!rest) throw damagedLink();
    return value;
  });
  if (rest !== 1n) throw damagedLink();
  return result;
}
