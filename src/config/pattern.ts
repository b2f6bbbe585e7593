import { blockAddress } from "../plan/address.js";

/** Whether a text fits a pattern in which `*` stands for anything and all else stands for itself. */
export function fits(pattern: string, text: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return pattern === text;
  let position = text.startsWith(first) ? first.length : -1;
  for (const piece of pieces) {
    const found = position < 0 ? -1 : text.indexOf(piece, position);
    position = found < 0 ? -1 : found + piece.length;
  }
  return position >= 0 && text.length - last.length >= position && text.endsWith(last);
}

/** A pattern also covers the instances and the contents of what it names, with or without instance keys. */
export function coversAddress(pattern: string, address: string): boolean {
  return [address, blockAddress(address)].some((each) => ["", ".*", "[*"].some((rest) => fits(pattern + rest, each)));
}
