// Reads a photo's credits from XMP, IPTC, Exif and its format's own fields.
import { DOMParser } from "@xmldom/xmldom";
import { load } from "exifreader";
import { strToU8 } from "fflate";
import type { Bytes } from "./bytes";
import type { Credits } from "./credits";
import { isHalved, readHeader } from "./header";

interface Tag {
  value?: unknown;
  description?: unknown;
  attributes?: { lang?: string };
}
/** ExifReader's own types leave out IPTC's fields, and that any field may repeat. */
type Group = Partial<Record<string, Tag | Tag[]>>;
type Groups = Partial<Record<"xmp" | "iptc" | "exif" | "png" | "jfif", Group>>;

const CENTIMETRES_AN_INCH = 2.54;
/** The most that JFIF holds. */
const HIGHEST_RESOLUTION = 65_535;
/** Room for a compressed XMP packet with a long history. */
const MOST_UNPACKED_BYTES = 16e6;

/** Without what XML cannot hold. */
const clean = (value: unknown): string =>
  String(value ?? "")
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "")
    .trim();

const textsOf = (tags: Tag | Tag[] = []): string[] =>
  [tags]
    .flat()
    .map(({ description }) => clean(description))
    .filter(Boolean);

/** An XMP list's items. Of a text in several languages, the default comes first. */
function itemsOf(tag: Tag | Tag[] = []): string[] {
  const items = [tag].flat().flatMap((each) => (Array.isArray(each.value) ? (each.value as Tag[]) : [each]));
  const isDefault = (item: Tag): number => Number(item.attributes?.lang === "x-default");
  return items
    .toSorted((a, b) => isDefault(b) - isDefault(a))
    .map(({ value }) => (typeof value === "string" ? clean(value) : ""))
    .filter(Boolean);
}

const valueOf = (tag: Tag | Tag[] = []): unknown => [tag].flat().at(0)?.value;
const firstOf = (...choices: string[][]): string[] | undefined => choices.find(({ length }) => length);

function captionOf({ xmp, iptc, exif, png }: Groups): string | undefined {
  const captions = [
    ...itemsOf(xmp?.description),
    ...[iptc?.["Caption/Abstract"], exif?.ImageDescription, png?.Description].flatMap((tag) => textsOf(tag)),
  ];
  // Cameras fill an empty caption with their own name, such as "OLYMPUS DIGITAL CAMERA".
  const maker = textsOf(exif?.Make).at(0)?.split(" ")[0].toUpperCase();
  return captions.find((caption) => !(maker && caption.startsWith(maker) && caption === caption.toUpperCase()));
}

const ISO_DATE =
  /^(?!0000)\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])(T\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)?)?)?)?$/;

function capturedOf({ xmp, iptc, exif }: Groups): string | undefined {
  const [zone = ""] = textsOf(exif?.OffsetTimeOriginal);
  const [time] = textsOf(iptc?.["Time Created"]);
  return [
    ...textsOf(exif?.DateTimeOriginal)
      .map((date) => date.replace(/^(\d+):(\d+):(\d+) /, "$1-$2-$3T"))
      .flatMap((date) => [date + zone, date]),
    ...itemsOf(xmp?.DateTimeOriginal),
    ...itemsOf(xmp?.DateCreated),
    ...textsOf(iptc?.["Date Created"]).flatMap((date) => [`${date}T${time}`, date]),
  ].find((date) => ISO_DATE.test(date));
}

/** A number, or a fraction as Exif or XMP gives it. */
function numberOf(tag?: Tag | Tag[]): number {
  const [numerator, denominator = 1] = String(valueOf(tag)).split(/[,/]/).map(Number);
  return numerator / denominator;
}

/** As stored, before the photo is turned or scaled. */
function resolutionOf({ xmp, exif, png, jfif }: Groups): number[] | undefined {
  const inInches = (x: Tag | Tag[] | undefined, y: typeof x, unitsAnInch = NaN): number[] =>
    [x, y].map((tag) => numberOf(tag) * unitsAnInch);
  const asInTiff = (group?: Group): number[] =>
    inInches(
      group?.XResolution,
      group?.YResolution,
      { 2: 1, 3: CENTIMETRES_AN_INCH }[numberOf(group?.ResolutionUnit) || 2],
    );
  return [
    // PNG holds whole pixels a metre, which makes 600 an inch 599.9988.
    inInches(
      png?.["Pixels Per Unit X"],
      png?.["Pixels Per Unit Y"],
      { 1: CENTIMETRES_AN_INCH / 100 }[numberOf(png?.["Pixel Units"])],
    ).map(Math.round),
    asInTiff(exif),
    inInches(
      jfif?.XResolution,
      jfif?.YResolution,
      { 1: 1, 2: CENTIMETRES_AN_INCH }[numberOf(jfif?.["Resolution Unit"])],
    ),
    asInTiff(xmp),
  ].find((pair) => pair.every((value) => value >= 1 && value <= HIGHEST_RESOLUTION));
}

/** Empty for a file with no metadata, or none that can be read. */
async function readGroups(file: Bytes): Promise<Groups> {
  try {
    // Workers have no DOMParser.
    const domParser = new DOMParser({ onError: () => undefined });
    const brotli = async (packed: Uint8Array) => (await import("./brotli")).unpackBrotli(packed, MOST_UNPACKED_BYTES);
    const decompress = { brotli, maxDecompressedSize: MOST_UNPACKED_BYTES };
    const groups = (await load(file.buffer, { expanded: true, async: true, domParser, decompress })) as Groups;
    // libvips puts XMP in a Latin-1 text chunk, which ExifReader gives unparsed.
    const packet = valueOf(groups.png?.["XML:com.adobe.xmp"]);
    if (groups.xmp || typeof packet !== "string") return groups;
    return { ...groups, xmp: (await readGroups(strToU8(packet, true))).xmp };
  } catch {
    return {};
  }
}

export async function readCredits(original: Blob): Promise<Credits> {
  const file = new Uint8Array(await original.arrayBuffer());
  const groups = await readGroups(file);
  const { xmp, iptc, exif, png } = groups;
  const size = readHeader(file)?.size;
  // A photo that opened at half size still prints as large.
  const resolution = resolutionOf(groups)?.map((value) => (size && isHalved(size) ? value / 2 : value));
  const FIRST_SIDEWAYS = 5;
  if (numberOf(exif?.Orientation) >= FIRST_SIDEWAYS) resolution?.reverse();
  return {
    authors: firstOf(
      itemsOf(xmp?.creator),
      ...[iptc?.["By-line"], exif?.Artist, png?.Author].map((tag) => textsOf(tag)),
    ),
    copyright: firstOf(
      itemsOf(xmp?.rights),
      ...[iptc?.["Copyright Notice"], exif?.Copyright, png?.Copyright].map((tag) => textsOf(tag)),
    )?.[0],
    caption: captionOf(groups),
    captured: capturedOf(groups),
    resolution: resolution && [resolution[0], resolution[1]],
  };
}
