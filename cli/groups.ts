import { parse } from "csv-parse/sync";

const COLUMNS = ["identity", "group"];

interface Row {
  record: string[];
  info: { lines: number };
}

/** Spreadsheets drop the zeros of "000012". */
const keyOf = (name: string): string => name.normalize().replace(/^0+(?=\d+$)/, "");

/** "Older", "older." and the same in full-width letters are one group. */
const groupKeyOf = (name: string): string =>
  name
    .normalize("NFKC")
    .toUpperCase()
    .replace(/(?<=.)\.$/, "");

const columnsOf = ({ record }: Row): number[] =>
  COLUMNS.map((title) => record.findIndex((cell) => cell.trim().toLowerCase() === title));

/** The header and the rows below it. The delimiter is the one that gives a header. */
function readTable(table: Buffer): Row[] {
  for (const delimiter of [",", ";", "\t"]) {
    const rows = parse(table, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      bom: true,
      info: true,
      ltrim: delimiter !== "\t",
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
    }) as unknown as Row[];
    const start = rows.findIndex((row) => !columnsOf(row).includes(-1));
    if (start >= 0) return rows.slice(start);
  }
  throw new Error('This table needs a header with the columns "identity" and "group".');
}

/** Each identity's group. Throws a message fit to show the user. */
export function readGroups(table: Buffer, identities: string[]): Map<string, string> {
  const [header, ...rows] = readTable(table);
  const [exact, byKey] = [new Set(identities), new Map(identities.map((name) => [keyOf(name), name]))];
  const groups = new Map<string, string>();
  /** A group is spelt as it first was. */
  const spellings = new Map<string, string>();
  for (const { record, info } of rows) {
    const fault = (text: string): Error => new Error(`Line ${info.lines} ${text}`);
    const [name, typed] = columnsOf(header).map((column) => record.at(column)?.trim() ?? "");
    const spelt = typed.normalize().replace(/\s+/g, " ");
    const group = spellings.get(groupKeyOf(spelt)) ?? spelt;
    spellings.set(groupKeyOf(spelt), group);
    if (record.slice(header.record.length).some((cell) => cell.trim()))
      throw fault("has more cells than the header. Put quotes around a name that holds the delimiter.");
    if ((name + group).includes("\ufffd")) throw fault("is not UTF-8 text. Save the file again as UTF-8.");
    const identity = exact.has(name) ? name : byKey.get(keyOf(name));
    if (identity === undefined) throw fault(`names "${name}", which is not an identity's folder.`);
    if (!group) continue;
    if ((groups.get(identity) ?? group) !== group) throw fault(`gives "${name}" a second group.`);
    groups.set(identity, group);
  }
  if (!groups.size) throw new Error("This table puts no identity in a group.");
  return groups;
}
