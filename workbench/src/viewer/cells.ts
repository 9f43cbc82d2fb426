// One array of a recording. A cell is one number, so a float4 has four.
import type { Entry, RecordedArray } from "./footage";
import { bytesOf, has, inFull, maskOf, read, type Value, widthOf } from "./values";

/** What some lanes do to one array in one step. The three lists go together. */
export interface Part {
  entry: Entry;
  step: number;
  lanes: number[];
  /** Within the group; -1 for a copy that the group makes as a whole. */
  items: number[];
  offsets: number[];
}

export interface Touch {
  part: Part;
  /** In the part's lists. */
  index: number;
}

/** No more of one lane's access is recorded. */
const MAX_VALUE_BYTES = 128;

const decoded = new WeakMap<Entry, Partial<Record<"values" | "before", DataView>>>();

/** The declared one, unless the kernel takes its numbers apart. */
function formatOf(array: RecordedArray, parts: Part[]): string {
  const fits = (format: string) =>
    parts.every(
      ({ entry, offsets }) =>
        entry.is_refused ||
        [entry.bytes ?? 0, ...offsets].every((bytes) => bytes % widthOf(format) === 0),
    );
  return [array.format, "x4"].find((format) => format !== "" && fits(format)) ?? "x1";
}

export class Cells {
  readonly format: string;
  readonly width: number;
  readonly count: number;
  readonly perElement: number;
  /** In the order of their steps. A cell outside the array has those that were refused. */
  readonly touches = new Map<number, Touch[]>();
  private readonly content: DataView;
  private readonly holes: DataView;

  constructor(
    readonly array: RecordedArray,
    readonly parts: Part[],
  ) {
    this.format = formatOf(array, parts);
    this.width = widthOf(this.format);
    this.count = Math.floor(array.bytes / this.width);
    this.perElement = Math.max(1, Math.floor(array.element_bytes / this.width));
    this.content = bytesOf(array.content);
    this.holes = bytesOf(array.holes);
    for (const part of parts) {
      for (let index = 0; index < part.offsets.length; ++index) {
        const touch = { part, index };
        const [first, end] = this.span(touch);
        for (let cell = first; cell < end; ++cell) {
          const known = this.touches.get(cell);
          if (known) known.push(touch);
          else this.touches.set(cell, [touch]);
        }
      }
    }
  }

  cellAt(byte: number): number {
    return Math.floor(byte / this.width);
  }

  span({ part, index }: Touch): [first: number, end: number] {
    const first = this.cellAt(part.offsets[index] ?? 0);
    return [
      first,
      first + Math.ceil(Math.min(part.entry.bytes ?? 0, MAX_VALUE_BYTES) / this.width),
    ];
  }

  isInside(cell: number): boolean {
    return cell >= 0 && cell < this.count;
  }

  /** "tile[3][1]", or "points[7], number 2". */
  nameOf(cell: number): string {
    const { name, in_row: inRow } = this.array;
    const element = Math.floor(cell / this.perElement);
    const index =
      inRow > 0 && this.isInside(cell)
        ? `${Math.floor(element / inRow)}][${element % inRow}`
        : element;
    return `${name}[${index}]${this.perElement > 1 ? `, number ${cell - element * this.perElement}` : ""}`;
  }

  lastTouch(cell: number, step: number): Touch | undefined {
    return this.touches.get(cell)?.findLast((touch) => touch.part.step <= step);
  }

  valueOf({ part, index }: Touch, cell: number, when: "values" | "before" = "values"): Value {
    const { entry } = part;
    if (entry.is_refused) return "unknown";
    const key = entry[when] === undefined ? "values" : when;
    if (
      has(
        maskOf(key === "values" ? entry.undefined : entry.undefined_before),
        part.lanes[index] ?? 0,
      )
    )
      return "undefined";
    if (!decoded.has(entry)) decoded.set(entry, {});
    const bytes = ((decoded.get(entry) ?? {})[key] ??= bytesOf(entry[key]));
    const size = Math.min(entry.bytes ?? 0, MAX_VALUE_BYTES);
    const start = bytes.byteLength === size ? 0 : index * size;
    return read(bytes, start + cell * this.width - (part.offsets[index] ?? 0), this.format);
  }

  /** At the end of this step. */
  valueAt(cell: number, step: number): Value {
    const made = this.touches.get(cell)?.filter((touch) => !touch.part.entry.is_refused) ?? [];
    const last = made.findLast((touch) => touch.part.step <= step);
    if (last) return this.valueOf(last, cell);
    if (!this.isInside(cell)) return "unknown";
    const byte = cell * this.width;
    const isHole =
      byte >> 3 < this.holes.byteLength && (this.holes.getUint8(byte >> 3) >> (byte % 8)) & 1;
    if (this.array.is_blank || isHole) return "undefined";
    if (this.array.content !== undefined) return read(this.content, byte, this.format);
    return made[0] ? this.valueOf(made[0], cell, "before") : "unknown";
  }

  /** The start of a private array, as far as its stores tell. */
  describeOwn(item: number, step: number): string {
    const most = 64;
    const texts = Array.from({ length: Math.min(this.count, most) }, (_, cell) => {
      const last = this.touches
        .get(cell)
        ?.findLast(({ part, index }) => part.step <= step && part.items[index] === item);
      return last ? inFull(this.valueOf(last, cell), this.format) : "?";
    });
    return this.count === 1
      ? texts.join()
      : `{${texts.join(", ")}${this.count > most ? ", …" : ""}}`;
  }
}
