// Marks an exported file with its IPTC digital source type, in XMP.
import { type Bytes, integer, nameAt, text } from "./bytes";
import { addPngChunk } from "./png";

export type SourceType = "compositeWithTrainedAlgorithmicMedia" | "trainedAlgorithmicMedia";

const packet = (source: SourceType): string =>
  '<?xpacket begin="\uFEFF" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">' +
  '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about="" ' +
  'xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" ' +
  `xmp:CreatorTool="Mien" Iptc4xmpExt:DigitalSourceType="http://cv.iptc.org/newscodes/digitalsourcetype/${source}"/>` +
  '</rdf:RDF></x:xmpmeta><?xpacket end="r"?>';

function markJpeg(file: Blob, head: Bytes, xmp: string): BlobPart[] {
  // JFIF's segment must stay first.
  const at = head[3] === 0xe0 ? 4 + head[4] * 256 + head[5] : 2;
  const segment = text(`http://ns.adobe.com/xap/1.0/\0${xmp}`);
  return [file.slice(0, at), Uint8Array.of(0xff, 0xe1), integer(segment.length + 2, 2, "big"), segment, file.slice(at)];
}

function markWebp(
  file: Blob,
  head: Bytes,
  xmp: string,
  { width, height }: { width: number; height: number },
): BlobPart[] {
  const XMP_FLAG = 4;
  const extended = nameAt(head, 12) === "VP8X";
  const content = text(text(xmp).length % 2 ? `${xmp} ` : xmp);
  const body = new Blob([
    "WEBPVP8X",
    integer(10, 4, "little"),
    integer((extended ? head[20] : 0) | XMP_FLAG, 4, "little"),
    integer(width - 1, 3, "little"),
    integer(height - 1, 3, "little"),
    file.slice(extended ? 30 : 12),
    "XMP ",
    integer(content.length, 4, "little"),
    content,
  ]);
  return ["RIFF", integer(body.size, 4, "little"), body];
}

export async function markSource(
  file: Blob,
  source: SourceType,
  size: { width: number; height: number },
): Promise<Blob> {
  const xmp = packet(source);
  if (file.type === "image/png") return addPngChunk(file, ["iTXt", text(`XML:com.adobe.xmp\0\0\0\0\0${xmp}`)]);
  const head = new Uint8Array(await file.slice(0, 32).arrayBuffer());
  const parts = file.type === "image/jpeg" ? markJpeg(file, head, xmp) : markWebp(file, head, xmp, size);
  return new Blob(parts, { type: file.type });
}
