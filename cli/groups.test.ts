import { expect, test } from "vitest";
import { readGroups } from "./groups";

const read = (text, encoding) => Object.fromEntries(readGroups(Buffer.from(text, encoding), ["000000", "000012"]));

test.each([
  ["plain", "identity,group\n000000,Âgé\n000012,young\n"],
  ["spreadsheet's", "\ufeffMy groups;\r\n;\r\nGroup;Identity\r\nÂgé;0\r\n young ;12\r\n;\r\n"],
  ["UTF-16", "\ufeffidentity\tgroup\r\n0\tÂgé\r\n12\tyoung\r\n", "utf16le"],
])("reads a %s table", (_, text, encoding) => {
  expect(read(text, encoding)).toEqual({ "000000": "Âgé", "000012": "young" });
});

test("a comma is text where semicolons part the cells, and a no-break space is a space", () => {
  expect(read("identity;group\n0;a, b\n12;a,\u00a0b\n")).toEqual({ "000000": "a, b", "000012": "a, b" });
});

test("names that differ only in case, width or a last full stop are one group", () => {
  expect(read("identity,group\n0,Âgé\n12,ÂGÉ\n0,âｇé.\n")).toEqual({ "000000": "Âgé", "000012": "Âgé" });
});

test.each([
  ["0,a\n", "needs a header"],
  ["identity,group\n0,a\n13,b\n", 'Line 3 names "13"'],
  ["identity,group\n0,a\n0,b\n", "second group"],
  ["identity,group\n0,a,b\n", "more cells"],
  ["identity,group\n", "no identity"],
  ["identity,group\n0,Âgé\n", "not UTF-8", "latin1"],
])("refuses %j", (text, message, encoding) => {
  expect(() => read(text, encoding)).toThrow(message);
});
