// A recording, arranged so that the state after any of its steps can be looked up at once.
import { Cells, type Part } from "./cells";
import type { Entry, Lines, Recording, Triple } from "./footage";
import { bytesOf, has, inFull, lanesOf, maskOf, read, widthOf } from "./values";

/** One request can have several parts: one for each array, and one for each lane that is refused. */
export interface Step {
  entry: Entry;
  lanes: number[];
  parts: Part[];
}

export type Stride = "access" | "line" | "barrier";
export type Activity = "active" | "otherwise" | "sits-out" | "waits" | "ended" | "idle";

function partOf(entry: Entry, step: number, width: number): Part {
  const lanes = lanesOf(entry.lanes);
  const { offsets = [], stride, warp } = entry;
  return {
    entry,
    step,
    lanes,
    items: lanes.map((lane) => (warp === undefined ? -1 : warp * width + lane)),
    offsets: stride === undefined ? offsets : lanes.map((_, at) => (offsets[0] ?? 0) + at * stride),
  };
}

export class Film {
  readonly steps: Step[] = [];
  /** By their numbers. Only those that a step touches. */
  readonly arrays = new Map<number, Cells>();
  readonly items: number;
  readonly warps: number;

  constructor(readonly recording: Recording) {
    this.items = recording.local.reduce((product, size) => product * size);
    this.warps = Math.ceil(this.items / recording.lanes);
    const parts = new Map<number, Part[]>();
    for (const entry of recording.steps) {
      const isAccess = ["load", "store", "atomic"].includes(entry.kind);
      let step = this.steps.at(-1);
      if (!step || !isAccess || step.entry.kind !== entry.kind || step.entry.tick !== entry.tick)
        this.steps.push((step = { entry, lanes: [], parts: [] }));
      const part = partOf(entry, this.steps.length - 1, recording.lanes);
      step.lanes = [...new Set([...step.lanes, ...part.lanes])].sort((one, other) => one - other);
      if (isAccess) step.parts.push(part);
      if (entry.array === undefined) continue;
      if (!parts.has(entry.array)) parts.set(entry.array, []);
      parts.get(entry.array)?.push(part);
    }
    const marked = recording.moment.cell?.array;
    recording.arrays.forEach((array, number) => {
      if (parts.has(number) || number === marked)
        this.arrays.set(number, new Cells(array, parts.get(number) ?? []));
    });
  }

  /** As `get_local_id` has it. */
  localId(item: number): Triple {
    const [width, height] = this.recording.local;
    return [item % width, Math.floor(item / width) % height, Math.floor(item / width / height)];
  }

  describeId(id: number[]): string {
    const { dimensions } = this.recording;
    return dimensions === 1 ? `${id[0]}` : `(${id.slice(0, dimensions).join(", ")})`;
  }

  /** By its global id, as findings name it. */
  nameOf(item: number): string {
    if (item < 0) return "the group's copy";
    const id = this.localId(item).map(
      (local, dimension) => local + (this.recording.first_id[dimension] ?? 0),
    );
    return `work-item ${this.describeId(id)}`;
  }

  lanesIn(warp: number): number {
    return Math.min(this.recording.lanes, this.items - warp * this.recording.lanes);
  }

  isSharedAccess(step: Step): boolean {
    return step.parts.some(
      ({ entry }) =>
        entry.is_refused || this.recording.arrays[entry.array ?? -1]?.space !== "private",
    );
  }

  /** The steps of one warp, or of all, at which a walk with this stride halts. */
  stops(stride: Stride | "step", warp?: number): number[] {
    const own = [...this.steps.entries()].filter(
      ([, { entry }]) => warp === undefined || (entry.warp ?? warp) === warp,
    );
    const halts = (step: Step, next?: Step) => {
      const { kind, line, file } = step.entry;
      if (stride === "access") return this.isSharedAccess(step);
      if (stride === "barrier") return kind === "meet" || next === undefined;
      const lanesPart = step.entry.taken !== undefined && step.entry.taken !== step.entry.lanes;
      const goesOn =
        next?.entry.line === line &&
        next.entry.file === file &&
        next.entry.warp === step.entry.warp;
      return stride === "step" || !goesOn || lanesPart || kind === "meet";
    };
    return own.filter(([, step], at) => halts(step, own[at + 1]?.[1])).map(([index]) => index);
  }

  /** The step of the recording's moment. A finding without a request is shown at its line's step. */
  momentStep(): number {
    const { tick, line, item, cell } = this.recording.moment;
    if (tick === 0 && line === 0) return this.stops("access")[0] ?? 0;
    const warp = item === undefined ? undefined : Math.floor(item / this.recording.lanes);
    const distance = ({ entry, parts }: Step) => {
      const isExact =
        entry.tick === tick &&
        entry.kind !== "assign" &&
        (cell !== undefined || entry.line === line || parts.length > 0);
      if (isExact && (entry.line === line || line === 0)) return 0;
      const isElsewhere =
        (line !== 0 && entry.line !== line) || (warp !== undefined && entry.warp !== warp);
      return (
        1 +
        2 * Math.abs(entry.tick - tick) +
        (entry.tick > tick ? 1 : 0) +
        (isElsewhere ? (tick === 0 ? 1e9 : 200) : 0)
      );
    };
    const distances = this.steps.map(distance);
    return Math.max(
      0,
      distances.lastIndexOf(distances.reduce((least, each) => Math.min(least, each), Infinity)),
    );
  }

  /** What each work-item of the group does in this step. */
  activities(at: number): Activity[] {
    const { lanes: width, earlier } = this.recording;
    const all = new Array<Activity>(this.items).fill("idle");
    const set = (entry: Entry, lanes: number[], activity: Activity) => {
      for (const lane of entry.warp === undefined ? [] : lanes)
        all[(entry.warp ?? 0) * width + lane] = activity;
    };
    const lastMeeting = this.steps.findLastIndex(
      (step, index) => index < at && step.entry.kind === "meet",
    );
    const apply = (entry: Entry, index: number) => {
      if (entry.kind === "end") set(entry, lanesOf(entry.lanes), "ended");
      if (entry.kind === "wait" && index >= lastMeeting) set(entry, lanesOf(entry.lanes), "waits");
    };
    for (const entry of earlier) apply(entry, -1);
    this.steps.slice(0, at + 1).forEach((step, index) => apply(step.entry, index));

    const step = this.steps[at];
    if (step?.entry.warp === undefined) return all;
    const { entry, lanes } = step;
    const first = step.entry.warp * width;
    for (let item = first; item < first + this.lanesIn(step.entry.warp); ++item) {
      if (all[item] === "idle") all[item] = "sits-out";
    }
    if (entry.kind === "wait" || entry.kind === "end") return all;
    set(entry, lanes, entry.kind === "branch" ? "otherwise" : "active");
    set(entry, lanesOf(entry.taken), "active");
    return all;
  }

  /** The variables that a work-item has set by the end of this step. */
  variables(item: number, at: number): { name: string; text: string; isNew: boolean }[] {
    const { lanes: width, earlier, variables } = this.recording;
    const lane = item % width;
    const own = [...earlier, ...this.steps.slice(0, at + 1).map((step) => step.entry)].filter(
      (entry) => entry.warp === Math.floor(item / width) && has(maskOf(entry.lanes), lane),
    );
    const holds = ([first, last]: Lines, entry?: Entry) =>
      entry !== undefined && entry.line >= first && entry.line <= last;
    const assigned = new Map(
      own.filter((entry) => entry.kind === "assign").map((entry) => [entry.variable ?? -1, entry]),
    );
    const latest = new Map<string, Entry>();
    // A variable that is declared further down hides one of the same name.
    for (const [number, entry] of [...assigned].sort(
      ([one], [other]) => (variables[one]?.scope[0] ?? 0) - (variables[other]?.scope[0] ?? 0),
    )) {
      const variable = variables[number];
      if (!variable) continue;
      // Within a function that the kernel calls, the kernel's variables are those of the call's line.
      const place = variable.name.includes(" in ")
        ? own.at(-1)
        : own.findLast((each) => holds(variable.function, each));
      if (holds(variable.scope, place)) latest.set(variable.name, entry);
    }
    const now = this.steps[at]?.entry;
    const plain = [...latest].map(([name, entry]) => ({
      name,
      text: this.describeVariable(entry, lane),
      isNew: entry.line === now?.line && entry.warp === now.warp,
    }));
    const arrays = [...this.arrays.values()].filter((cells) => cells.array.space === "private");
    return [
      ...plain,
      ...arrays.map((cells) => ({
        name: cells.array.name,
        text: cells.describeOwn(item, at),
        isNew: false,
      })),
    ];
  }

  private describeVariable(entry: Entry, lane: number): string {
    if (has(maskOf(entry.undefined), lane)) return "undefined";
    const size = entry.bytes ?? 0;
    const format = this.recording.variables[entry.variable ?? -1]?.format || "x1";
    const bytes = bytesOf(entry.values);
    const start = bytes.byteLength === size ? 0 : lanesOf(entry.lanes).indexOf(lane) * size;
    const texts = [];
    for (let at = 0; at < size; at += widthOf(format)) {
      const value = read(bytes, start + at, format);
      texts.push(
        format === "p8" && typeof value === "bigint"
          ? this.describePointer(value)
          : inFull(value, format),
      );
    }
    return texts.length === 1 ? texts.join() : `(${texts.join(", ")})`;
  }

  private describePointer(address: bigint): string {
    const reach = 1n << 38n;
    const offsets = this.recording.arrays.map((array) => ({
      array,
      offset: address - maskOf(array.address),
    }));
    const near = offsets.filter(
      ({ array, offset }) => array.bytes > 0 && offset > -reach && offset < reach,
    );
    const found = near.find(({ array, offset }) => offset >= 0 && offset < array.bytes) ?? near[0];
    if (!found) return address === 0n ? "null" : `0x${address.toString(16)}`;
    return `&${found.array.name}[${Math.floor(Number(found.offset) / found.array.element_bytes)}]`;
  }
}
