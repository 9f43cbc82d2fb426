// Steps through one recording.
import { button, fill, html, labelled, prose, reveal } from "../dom";
import type { Cells } from "./cells";
import type { Film, Stride } from "./film";
import { Grid } from "./grid";
import { Items } from "./items";
import { Listing } from "./listing";
import { drawRequest } from "./request";
import { describeMeeting, describeStep, describeTouch } from "./sentences";
import { rowLength } from "./shape";
import { inFull } from "./values";

export interface Surroundings {
  sources: Record<string, string>;
  sizes: number[];
  /** Records another stretch. A report cannot. */
  record?: (group: number, tick: number) => void;
}

const STRIDES: [Stride, keys: string][] = [
  ["access", ""],
  ["line", "Shift+"],
  ["barrier", "Ctrl+"],
];
const MAX_TOUCHES_LISTED = 12;

export class Player {
  readonly element: HTMLElement;
  private readonly slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
  private readonly sentence = html("p", { class: "sentence", "aria-live": "polite" });
  private readonly request = html("div", { class: "request" });
  private readonly arrays = html("div", { class: "arrays" });
  private readonly past = html("div", { class: "cell" });
  private readonly listing = new Listing();
  private readonly items: Items;
  private readonly grids: Grid[];
  private readonly moment: number;
  private readonly marked?: { cells: Cells; cell: number; label: string; sentence: string };
  private stops = new Map<Stride | "step", number[]>();
  private at: number;
  private item: number;
  private chosen?: { grid: Grid; cell: number };
  private showsValues = false;

  constructor(
    readonly film: Film,
    private readonly around: Surroundings,
  ) {
    const { recording } = film;
    const { cell, item } = recording.moment;
    this.at = this.moment = film.momentStep();
    this.item = item ?? (film.steps[this.at]?.entry.warp ?? 0) * recording.lanes;
    this.items = new Items(film, (chosen) => {
      this.item = chosen;
      this.draw();
    });
    const shared = [...film.arrays.values()].filter((cells) => cells.array.space !== "private");
    this.grids = shared.map((cells) => {
      const sizes =
        cells.array.space === "local"
          ? [...recording.numbers, ...recording.local.toReversed()]
          : [...around.sizes, ...recording.numbers];
      const grid: Grid = new Grid(
        cells,
        rowLength(cells, sizes),
        recording.sector_bytes,
        (chosen) => {
          this.chosen = { grid, cell: chosen };
          this.draw(false);
        },
      );
      return grid;
    });
    fill(this.arrays, ...this.grids.map((grid) => grid.element));
    const cells = film.arrays.get(cell?.array ?? -1);
    if (cell && cells) {
      const own = cells.cellAt(cell.byte);
      this.marked = {
        cells,
        cell: own,
        ...describeMeeting(film, cells, own, film.steps[this.moment]),
      };
      const grid = this.grids.find((each) => each.cells === cells);
      this.chosen = grid && { grid, cell: own };
    }
    this.element = html(
      "div",
      { class: "player" },
      this.meeting(),
      this.controls(),
      this.sentence,
      html(
        "div",
        { class: "panes" },
        html("div", { class: "code" }, this.listing.element, this.items.element),
        html("div", { class: "memory" }, this.request, this.arrays, this.past),
      ),
    );
    this.follow(recording.only_warp ?? undefined);
  }

  private meeting(): HTMLElement | undefined {
    const { moment, group } = this.film.recording;
    if (!this.marked) return undefined;
    const { rival } = moment;
    const other = this.film.steps.findIndex(
      ({ entry, parts }) => entry.tick === rival?.tick && parts.length > 0,
    );
    const isHere = rival?.group === group && other >= 0;
    const { record } = this.around;
    return html(
      "p",
      { class: "meeting" },
      ...prose(this.marked.sentence),
      " ",
      button("To its moment", () => this.go(this.moment)),
      " ",
      isHere && other !== this.moment && button("To the other access", () => this.go(other)),
      rival &&
        !isHere &&
        record &&
        button("To the other access", () => record(rival.group, rival.tick)),
    );
  }

  private controls(): HTMLElement {
    const { from_start: fromStart, to_end: toEnd, group, steps, moment } = this.film.recording;
    const { record } = this.around;
    const stepper = ([stride, keys]: [Stride, string], way: 1 | -1) =>
      button(way < 0 ? `◂ ${stride}` : `${stride} ▸`, () => this.walk(stride, way), {
        "aria-label": `${way < 0 ? "Previous" : "Next"} ${stride}`,
        title: `${keys}${way < 0 ? "Left" : "Right"}`,
      });
    const further = (label: string, tick: number) =>
      record
        ? button(label, () => record(group, tick))
        : html("small", {}, `${label} are left out.`);
    this.slider.addEventListener("input", () =>
      this.go(this.stops.get("step")?.[this.slider.valueAsNumber] ?? 0),
    );
    const values = html("input", { type: "checkbox", name: "values" });
    values.addEventListener("change", () => {
      this.showsValues = values.checked;
      this.draw();
    });
    return html(
      "div",
      { class: "controls" },
      !fromStart && further("Earlier steps", Math.max(1, steps[0]?.tick ?? 0)),
      ...STRIDES.toReversed().map((each) => stepper(each, -1)),
      this.slider,
      ...STRIDES.map((each) => stepper(each, 1)),
      !toEnd && further("Later steps", steps.at(-1)?.tick ?? 0),
      moment.line !== 0 && !this.marked && button("To its moment", () => this.go(this.moment)),
      labelled("Values in cells", values),
    );
  }

  /** From now on, the steps of this warp alone, or with none of all. */
  follow(warp?: number): void {
    this.stops = new Map(
      (["step", "access", "line", "barrier"] as const).map((stride) => [
        stride,
        this.film.stops(stride, warp),
      ]),
    );
    const own = this.stops.get("step") ?? [];
    this.slider.max = `${Math.max(0, own.length - 1)}`;
    if (!own.includes(this.at)) this.at = this.stops.get("access")?.[0] ?? own[0] ?? 0;
    if (warp !== undefined)
      this.item =
        warp * this.film.recording.lanes +
        Math.min(this.item % this.film.recording.lanes, this.film.lanesIn(warp) - 1);
  }

  /** Returns whether the key was one of the player's. */
  press({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const stride = ctrlKey || metaKey ? "barrier" : shiftKey ? "line" : "access";
    const all = this.stops.get("step") ?? [];
    if (altKey) return false;
    if (key === "ArrowLeft" || key === "ArrowRight")
      this.walk(stride, key === "ArrowLeft" ? -1 : 1);
    else if (key === "Home" || key === "End") this.go(all.at(key === "Home" ? 0 : -1) ?? 0);
    else return false;
    return true;
  }

  private walk(stride: Stride, way: 1 | -1): void {
    const stops = this.stops.get(stride) ?? [];
    const next =
      way > 0 ? stops.find((stop) => stop > this.at) : stops.findLast((stop) => stop < this.at);
    this.go(next ?? this.stops.get("step")?.at(way > 0 ? -1 : 0) ?? 0);
  }

  private go(step: number): void {
    this.at = step;
    this.draw();
  }

  /** With `followsStep`, the step's cells are brought into sight; otherwise the chosen one. */
  draw(followsStep = true): void {
    const { film, at, chosen, marked } = this;
    const { recording } = film;
    const step = film.steps[at];
    this.element.dataset.step = `${at}`;
    this.slider.value = `${this.stops.get("step")?.findLastIndex((stop) => stop <= at)}`;
    fill(this.sentence, ...prose(describeStep(film, at)));
    fill(this.request, ...(step?.parts.flatMap((part) => drawRequest(part, recording)) ?? []));
    this.items.show(at, this.item);
    this.drawPast();
    const file = step?.entry.file ?? recording.file;
    const lines = [recording.moment.line, recording.moment.rival?.line ?? 0];
    this.listing.show(
      file,
      file === "" ? recording.source : this.around.sources[file],
      step?.entry.line ?? 0,
      lines,
    );

    for (const grid of this.grids) {
      const { cells } = grid;
      const isMarked = marked?.cells === cells;
      const parts =
        step?.parts.filter(({ entry }) => film.arrays.get(entry.array ?? -1) === cells) ?? [];
      const touched = parts.flatMap((part) => part.offsets.map((byte) => cells.cellAt(byte)));
      if (isMarked && at === this.moment) touched.unshift(marked.cell);
      const own = chosen?.grid === grid ? chosen.cell : undefined;
      const state = {
        step: at,
        room: this.arrays.clientHeight,
        showsValues: this.showsValues,
        item: this.item,
        chosen: own,
        marked: isMarked ? marked : undefined,
      };
      grid.show(state, followsStep ? touched : own === undefined ? [] : [own]);
      if (followsStep && touched.length > 0) reveal(this.arrays, grid.element);
    }
  }

  private drawPast(): void {
    if (!this.chosen) {
      fill(
        this.past,
        html(
          "small",
          {},
          "A cell has the number, within the group, of the work-item that touched it last: blue for a load, and with a corner for a write. Choose one for its value and its past.",
        ),
      );
      return;
    }
    const { grid, cell } = this.chosen;
    const { cells } = grid;
    const all = cells.touches.get(cell) ?? [];
    const first = Math.max(
      0,
      all.findLastIndex((touch) => touch.part.step <= this.at) - MAX_TOUCHES_LISTED / 2,
    );
    const listed = all.slice(first, first + MAX_TOUCHES_LISTED).map((touch) =>
      button(
        describeTouch(this.film, cells, touch, cell),
        () => {
          this.item = Math.max(0, touch.part.items[touch.index] ?? 0);
          this.slider.focus();
          this.go(touch.part.step);
        },
        { class: touch.part.step > this.at ? "later" : touch.part.entry.kind },
      ),
    );
    const where = grid.whereIs(cell);
    const holds = cells.isInside(cell)
      ? inFull(cells.valueAt(cell, this.at), cells.format)
      : "outside the array";
    fill(
      this.past,
      html("code", {}, cells.nameOf(cell)),
      `${where && ` (${where})`} is ${holds}. `,
      ...listed,
      all.length > listed.length && ` ${all.length - listed.length} more`,
    );
  }
}
