// From recorded bytes to numbers, and to the few letters that a cell has room for.

export type Value = number | bigint | "undefined" | "unknown";

export function bytesOf(base64 = ""): DataView {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; ++at) bytes[at] = text.charCodeAt(at);
  return new DataView(bytes.buffer);
}

export function maskOf(hexadecimal = "0"): bigint {
  return BigInt(`0x${hexadecimal}`);
}

export function has(mask: bigint, lane: number): boolean {
  return ((mask >> BigInt(lane)) & 1n) === 1n;
}

export function lanesOf(hexadecimal = ""): number[] {
  const lanes = [];
  for (let digit = 0; digit < hexadecimal.length; ++digit) {
    const bits = parseInt(hexadecimal.charAt(hexadecimal.length - 1 - digit), 16);
    for (let bit = 0; bit < 4; ++bit) if ((bits >> bit) & 1) lanes.push(4 * digit + bit);
  }
  return lanes;
}

export function widthOf(format: string): number {
  return Number(format.slice(1));
}

function half(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const size =
    exponent === 31
      ? fraction === 0
        ? Infinity
        : NaN
      : (fraction + (exponent === 0 ? 0 : 1024)) * 2 ** (Math.max(exponent, 1) - 25);
  return bits & 0x8000 ? -size : size;
}

export function read(bytes: DataView, at: number, format: string): Value {
  const width = widthOf(format);
  if (at < 0 || at + width > bytes.byteLength) return "unknown";
  if (format === "f2") return half(bytes.getUint16(at, true));
  if (format === "f4") return bytes.getFloat32(at, true);
  if (format === "f8") return bytes.getFloat64(at, true);
  let bits = 0n;
  for (let byte = width - 1; byte >= 0; --byte)
    bits = (bits << 8n) | BigInt(bytes.getUint8(at + byte));
  return format.startsWith("i") ? BigInt.asIntN(8 * width, bits) : bits;
}

/** With as many digits as tell it from its neighbours. */
export function inFull(value: Value, format: string): string {
  if (typeof value === "string") return value === "unknown" ? "not recorded" : value;
  if (typeof value === "bigint")
    return format.startsWith("x") ? `0x${value.toString(16)}` : `${value}`;
  for (let digits = 1; format === "f4" && digits < 10; ++digits) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return `${short}`;
  }
  return `${value}`;
}

export function briefly(value: Value, format: string, letters: number): string {
  if (typeof value === "string") return value === "undefined" ? "?" : "";
  const whole = inFull(value, format).replace("Infinity", "inf");
  if (whole.length <= letters || format.startsWith("x")) return whole;
  const number = Number(value);
  const forms = [4, 3, 2, 1].flatMap((digits) => [
    `${Number(number.toPrecision(digits))}`,
    number.toExponential(digits - 1).replace("+", ""),
  ]);
  // A whole number must not look exact when it is rounded.
  const fits = (form: string) =>
    form.length <= letters && (typeof value === "number" || form.includes("e"));
  return forms.find(fits) ?? "…";
}
