export function saveFile(file: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A name for something made from a work: "holiday.jpg" gives "holiday-mien.png". */
export const exportName = (name: string, file: Blob): string =>
  `${name.replace(/\.\w{2,5}$/, "")}-mien.${file.type.replace(/.*\//, "").replace("jpeg", "jpg")}`;
