// A step, a finding's cell and a cell's past, in words.
import { counted } from "../dom";
import type { Cells, Part, Touch } from "./cells";
import type { Film, Step } from "./film";
import { inFull, lanesOf } from "./values";

const VERBS: Record<string, string> = { load: "load", store: "store", atomic: "update" };

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function doing(count: number, verb: string): string {
  return `${counted(count, "lane")} ${verb}${count === 1 ? "s" : ""}`;
}

function describePart(film: Film, part: Part): string {
  const verb = VERBS[part.entry.kind] ?? "";
  const cells = film.arrays.get(part.entry.array ?? -1);
  if (!cells) return `${doing(part.lanes.length, verb)} through a pointer into no array`;
  const ends = [Math.min(...part.offsets), Math.max(...part.offsets)].map((byte) =>
    cells.nameOf(cells.cellAt(byte)).replace(/, number.*/, ""),
  );
  return `${doing(part.lanes.length, verb)} ${ends[0] === ends[1] ? `\`${ends[0]}\`` : `between \`${ends[0]}\` and \`${ends[1]}\``}`;
}

function describeAccess(film: Film, { parts }: Step): string {
  const texts = parts
    .filter((part) => !part.entry.is_refused)
    .map((part) => describePart(film, part));
  const refused = parts.filter((part) => part.entry.is_refused);
  if (refused[0]) {
    const all = {
      ...refused[0],
      lanes: refused.flatMap((part) => part.lanes),
      offsets: refused.flatMap((part) => part.offsets),
    };
    texts.push(`${describePart(film, all)}, out of bounds`);
  }
  return texts.join("; ");
}

function describeAction(film: Film, step: Step): string {
  const { entry, lanes } = step;
  const taken = lanesOf(entry.taken).length;
  switch (entry.kind) {
    case "assign":
      return `${doing(lanes.length, "set")} \`${film.recording.variables[entry.variable ?? -1]?.name}\``;
    case "branch":
      // Clang turns some conditions round, so which side is "true" is not known.
      return taken === 0 || taken === lanes.length
        ? `${doing(lanes.length, "take")} the same way`
        : `the lanes part: ${taken} one way, and ${lanes.length - taken} the other`;
    case "switch":
      return `${doing(lanes.length, "choose")} a case`;
    case "jump":
      return `${doing(lanes.length, "reach")} the end of a block`;
    case "wait":
      return `${doing(lanes.length, "wait")} for the group`;
    case "end":
      return doing(lanes.length, "end");
    default:
      return describeAccess(film, step);
  }
}

export function describeStep(film: Film, at: number): string {
  const step = film.steps[at];
  if (!step) return "Nothing is recorded here.";
  const { warp, line, kind } = step.entry;
  if (kind === "meet") {
    const arrived = film.activities(at).filter((activity) => activity === "waits").length;
    return `Line ${line}: ${arrived} of ${counted(film.items, "work-item")} have come to a barrier, and go on.`;
  }
  if (warp === undefined) return `Line ${line}, the group's copy: ${describeAction(film, step)}.`;
  const idle = film.lanesIn(warp) - step.lanes.length;
  return `Warp ${warp}, line ${line}: ${describeAction(film, step)}.${idle > 0 ? ` ${doing(idle, "sit")} out.` : ""}`;
}

export function describeTouch(film: Film, cells: Cells, touch: Touch, cell: number): string {
  const { entry, items } = touch.part;
  const what = entry.is_refused
    ? "is refused"
    : `${VERBS[entry.kind]}s ${entry.kind === "atomic" ? "it to " : ""}${inFull(cells.valueOf(touch, cell), cells.format)}`;
  return `${film.nameOf(items[touch.index] ?? -1)} ${what}, line ${entry.line}`;
}

/** Who meets at the finding's cell: in a sentence, and in a few letters for the grid. */
export function describeMeeting(
  film: Film,
  cells: Cells,
  cell: number,
  step: Step | undefined,
): { sentence: string; label: string } {
  const { item, rival, line } = film.recording.moment;
  const name = `\`${cells.nameOf(cell)}\``;
  const isAccess = step !== undefined && step.parts.length > 0 && step.entry.line === line;
  const own = `${item === undefined ? "a work-item" : film.nameOf(item)} ${isAccess ? `${VERBS[step.entry.kind]}s` : "touches"}`;
  const label = item === undefined ? "here" : film.nameOf(item).replace("work-item ", "");
  if (!cells.isInside(cell)) {
    const where = cell < 0 ? "before the start" : "past the end";
    return {
      sentence: `${capitalised(own)} ${name} at line ${line}, ${where} of the array.`,
      label: `${label}: ${where}`,
    };
  }
  if (!rival) return { sentence: `${capitalised(own)} ${name} at line ${line}.`, label };
  const other = rival.id === "" ? "The group's copy" : `Work-item ${rival.id}`;
  const group = rival.group === film.recording.group ? "" : ", of another group,";
  return {
    sentence: `${other}${group} ${VERBS[rival.kind]}s ${name} at line ${rival.line}, and ${own} it at line ${line}. Nothing orders the two.`,
    label: `${rival.id || "copy"} ↔ ${label}`,
  };
}
