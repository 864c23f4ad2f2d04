// Between a file's bytes, its exact text, and a textarea, which knows only LF.

const bom = "\uFEFF";
const lineEnd = /\r\n?|\n/g;

// A file that is not UTF-8 is never edited. To be stored, each of its bytes past ASCII is held as half a
// surrogate pair, U+DC00 plus the byte, which no real text has.
const strayBase = 0xDC00;
const strays = /([\uDC80-\uDCFF]+)/u;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/**
 * Reads a file's bytes as a text from which encode gives them back.
 * @param {Uint8Array} bytes
 */
export function decode(bytes) {
  try {
    return utf8.decode(bytes);
  } catch {
    return binary(bytes).replace(/[\x80-\xFF]/g, (byte) => String.fromCharCode(strayBase + byte.charCodeAt(0)));
  }
}

/** @param {string} text */
export function encode(text) {
  const encoder = new TextEncoder();
  if (!strays.test(text)) return encoder.encode(text);
  const bytes = new Uint8Array(3 * text.length);
  let length = 0;
  text.split(strays).forEach((part, i) => {
    if (i % 2) for (const stray of part) bytes[length++] = stray.charCodeAt(0) - strayBase;
    else length += encoder.encodeInto(part, bytes.subarray(length)).written;
  });
  return bytes.slice(0, length);
}

/**
 * Reports whether a file is not UTF-8, and so must be converted before it is edited.
 * @param {string} text
 */
export const isForeign = (text) => strays.test(text) || utf16Of(text) !== undefined;

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(binary(bytes));

/** @param {string} base64 */
export const fromBase64 = (base64) => decode(fromBinary(atob(base64)));

/**
 * Returns a string with a character for each byte.
 * @param {Uint8Array} bytes
 */
function binary(bytes) {
  const piece = 1 << 13;
  let text = "";
  for (let at = 0; at < bytes.length; at += piece) text += String.fromCharCode(...bytes.subarray(at, at + piece));
  return text;
}

/** @param {string} text */
const fromBinary = (text) => Uint8Array.from(text, (char) => char.charCodeAt(0));

/**
 * Names the kind of UTF-16 that a file is in, if any. Without a mark, it shows in the zeros beside its first letters.
 * @param {string} text
 */
export function utf16Of(text) {
  if (/^(\uDCFF\uDCFE|([^\0]\0){2})/.test(text)) return "utf-16le";
  if (/^(\uDCFE\uDCFF|(\0[^\0]){2})/.test(text)) return "utf-16be";
  return undefined;
}

/**
 * Returns a file as Unicode, with U+FFFD for what cannot be read.
 * @param {string} text
 */
export const readable = (text) => (isForeign(text) ? new TextDecoder(utf16Of(text)).decode(encode(text)) : text);

/**
 * Reads the lines that are not UTF-8 in another encoding. The rest stay, since they may have been added later.
 * @param {string} text
 * @param {string} label
 */
export function fromLegacy(text, label) {
  const decoder = new TextDecoder(label, { fatal: true });
  try {
    return text.replace(/^\uDCEF\uDCBB\uDCBF/, bom).replace(/[^\r\n\uFEFF]+/g, (line) => {
      const asUTF8 = decode(encode(line));
      return strays.test(asUTF8) ? decoder.decode(encode(line)) : asUTF8;
    });
  } catch {
    throw new Error(`Nothing was converted, since the file is not ${label}. Choose another encoding.`);
  }
}

/**
 * Returns the text as a textarea holds it.
 * @param {string} text
 */
export function plain(text) {
  return readable(text).replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/**
 * Gives a textarea's value the byte order mark and line ends of the text that
 * it was edited from. Lines before and after the edit keep their own ends,
 * and new ones end as the line above does.
 * @param {string} value
 * @param {string} before
 */
export function restore(value, before) {
  const mark = before.startsWith(bom) ? bom : "";
  if (!before.includes("\r")) return mark + value;
  if (!/\r(?!\n)|(?<!\r)\n/.test(before)) return mark + value.replaceAll("\n", "\r\n");
  const ends = before.match(lineEnd) ?? [];
  const old = plain(before).split("\n");
  const lines = value.split("\n");
  let edited = 0;
  while (edited < lines.length && lines[edited] === old[edited]) edited++;
  const added = lines.length - old.length;
  let end = "";
  return mark + lines.map((line, i) => {
    if (i === lines.length - 1) return line;
    const own = ends[i < edited ? i : Math.max(0, edited - 1, i - added)] ?? ends.at(-1) ?? "\n";
    // A lone CR and then a lone LF would be read as one line end.
    end = end === "\r" && line === "" ? end : own;
    return line + end;
  }).join("");
}

/**
 * Names the text's size, encoding and line ends.
 * @param {string} text
 */
export function describe(text) {
  const bytes = encode(text).length;
  const ends = Object.entries({ CRLF: /\r\n/, LF: /(?<!\r)\n/, CR: /\r(?!\n)/ }).filter(([, end]) => end.test(readable(text)));
  return [
    bytes < 1024 ? `${bytes} B` : `${(bytes / 1024).toFixed(1)} KiB`,
    isForeign(text) ? "not UTF-8" : text.startsWith(bom) ? "UTF-8 with BOM" : "UTF-8",
    ends.map(([name]) => name).join(" and ") || "LF",
  ].join(" · ");
}
