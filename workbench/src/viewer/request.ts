// What the memory system makes of one request: its sectors, or its banks.
import { type Child, counted, html } from "../dom";
import type { Part } from "./cells";
import type { Recording } from "./footage";

const WORD_BYTES = 4;
const MAX_SECTORS_DRAWN = 128;

/** The lanes that want each word, by its number within the buffer. */
function wordsOf(part: Part, start: number): Map<number, number[]> {
  const words = new Map<number, number[]>();
  part.offsets.forEach((offset, index) => {
    const first = Math.floor((start + offset) / WORD_BYTES);
    const end = Math.min(
      Math.ceil((start + offset + (part.entry.bytes ?? 0)) / WORD_BYTES),
      first + 32,
    );
    for (let word = first; word < end; ++word)
      words.set(word, [...(words.get(word) ?? []), part.lanes[index] ?? 0]);
  });
  return words;
}

function sectors(words: Map<number, number[]>, sectorBytes: number): HTMLElement {
  const perSector = sectorBytes / WORD_BYTES;
  const numbers = [...new Set([...words.keys()].map((word) => Math.floor(word / perSector)))].sort(
    (one, other) => one - other,
  );
  const boxes = numbers.slice(0, MAX_SECTORS_DRAWN).map((sector) => {
    const slots = Array.from({ length: perSector }, (_, at) => words.get(sector * perSector + at));
    const title = `Sector ${sector}: lanes ${[...new Set(slots.flatMap((lanes) => lanes ?? []))].join(", ")}`;
    return html(
      "span",
      { class: "sector", title },
      ...slots.map((lanes) => html("i", { class: lanes && "wanted" })),
    );
  });
  return html("div", { class: "sectors" }, ...boxes);
}

function banks(words: Map<number, number[]>, count: number): HTMLElement {
  const all = Array.from({ length: count }, (_, bank) =>
    [...words].filter(([word]) => word % count === bank),
  );
  const tallest = Math.max(4, ...all.map((own) => own.length));
  const columns = all.map((own, bank) => {
    const title = `Bank ${bank}: ${counted(own.length, "word")}, for lanes ${own.flatMap(([, lanes]) => lanes).join(", ") || "none"}`;
    const bar = html("i", { class: "wanted" });
    bar.style.height = `${(28 * own.length) / tallest}px`;
    return html(
      "span",
      { class: "bank", title, "data-words": own.length },
      own.length > 0 && html("b", {}, `${own.length}`),
      bar,
      html("small", {}, `${bank}`),
    );
  });
  return html("div", { class: "banks" }, ...columns);
}

export function drawRequest(part: Part, recording: Recording): Child[] {
  const { cost, array: number = -1, kind } = part.entry;
  const array = recording.arrays[number];
  if (!cost || !array) return [];
  const words = wordsOf(part, array.start);
  const addresses = new Set(part.offsets).size;
  const share = Math.min(100, Math.round((1000 * cost[1]) / cost[0] / recording.sector_bytes) / 10);
  const sharing = addresses < part.offsets.length ? ", if what lanes share counts for each" : "";
  const use = cost[0] === 1 ? "the fewest that a request can take" : `${share}% used${sharing}`;
  const [caption, figure] =
    array.space === "local"
      ? [
          `${counted(cost[0], "pass")} through the banks; the fewest is ${cost[1]}. Each bank serves one word in a pass.`,
          banks(words, recording.banks),
        ]
      : array.space === "constant"
        ? [
            `${counted(addresses, "address")}, which constant memory serves one after another.`,
            sectors(words, recording.sector_bytes),
          ]
        : [
            `${counted(cost[0], "sector")} of ${recording.sector_bytes} bytes, ${use}.`,
            sectors(words, recording.sector_bytes),
          ];
  return [html("figure", { class: kind }, html("figcaption", {}, `Modelled: ${caption}`), figure)];
}
