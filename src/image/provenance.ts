// The XMP of an exported file: that Mien wrote it, its IPTC digital source type, and its credits.
import { htmlEscape } from "escape-goat";
import type { Credits } from "./credits";

export type SourceType = "compositeWithTrainedAlgorithmicMedia" | "trainedAlgorithmicMedia";

export const sourceTypeUri = (source: SourceType): string => `http://cv.iptc.org/newscodes/digitalsourcetype/${source}`;

/** The command knows Mien's files, from every version, by these very characters. An editor that saves one rewrites them. */
export const PACKET_START =
  '<?xpacket begin="\uFEFF" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">' +
  '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about="" ' +
  'xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" ' +
  'xmp:CreatorTool="Mien"';

const element = (name: string, content?: string): string => (content ? `<${name}>${content}</${name}>` : "");

const inDefaultLanguage = (value?: string): string | undefined =>
  value && element("rdf:Alt", `<rdf:li xml:lang="x-default">${htmlEscape(value)}</rdf:li>`);

function describe({ authors = [], copyright, caption, captured = "" }: Credits): string {
  const names = authors.map((author) => element("rdf:li", htmlEscape(author))).join("");
  const properties =
    element("dc:creator", element("rdf:Seq", names)) +
    element("dc:rights", inDefaultLanguage(copyright)) +
    element("dc:description", inDefaultLanguage(caption)) +
    element("photoshop:DateCreated", htmlEscape(captured));
  return (
    properties &&
    '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" ' +
      `xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/">${properties}</rdf:Description>`
  );
}

export function writeXmp(source?: SourceType, credits: Credits = {}): string {
  const type = source ? ` Iptc4xmpExt:DigitalSourceType="${sourceTypeUri(source)}"` : "";
  return `${PACKET_START}${type}/>${describe(credits)}</rdf:RDF></x:xmpmeta><?xpacket end="r"?>`;
}
