// An array as rows of cells on a canvas, of which only the part in sight is drawn.
import { counted, html, labelled } from "../dom";
import type { Cells } from "./cells";
import { briefly } from "./values";

export interface GridState {
  step: number;
  /** The pixels of height that it may take. */
  room: number;
  showsValues: boolean;
  /** The work-item whose variables are shown. */
  item: number;
  chosen?: number;
  /** The cell of a finding, and who meets there. */
  marked?: { cell: number; label: string };
}

const CELL_HEIGHT = 15;
const GUTTER = 54;
/** Browsers scroll no further than some millions of pixels. */
const MAX_PIXELS = 2_000_000;

export class Grid {
  readonly element: HTMLElement;
  private readonly canvas = html("canvas");
  private readonly extent = html("div", { class: "extent" }, this.canvas);
  private readonly scroller: HTMLElement;
  private state: GridState = { step: 0, room: 0, showsValues: false, item: 0 };
  private columns = 1;
  /** Rows outside the array, which an access has strayed into. */
  private above: number[] = [];
  private below: number[] = [];
  private wantedRows = 1;
  private top = 0;
  private left = 0;
  private scrolledTo = "";

  constructor(
    readonly cells: Cells,
    private rowLength: number | undefined,
    private readonly sectorBytes: number,
    private readonly choose: (cell: number) => void,
  ) {
    const { name, space, bytes, element_bytes: elementBytes, format } = cells.array;
    // A variable's type comes without its sign.
    const element = cells.array.element.replace(
      /^(integer|byte|short|long)(?=\d*$)/,
      (word) =>
        (format.startsWith("u") ? "u" : "") +
        word.replace("integer", "int").replace("byte", format ? "char" : "byte"),
    );
    this.scroller = html(
      "div",
      {
        class: "scroller",
        tabindex: 0,
        role: "group",
        "aria-label": `Cells of ${name}; the arrow keys choose one`,
      },
      this.extent,
    );
    const shape = html("input", { type: "number", min: 1, value: rowLength, placeholder: "none" });
    shape.addEventListener("change", () => {
      this.rowLength = shape.valueAsNumber >= 1 ? Math.floor(shape.valueAsNumber) : undefined;
      this.arrange();
      this.show(this.state);
    });
    this.element = html(
      "figure",
      { class: "array", "data-array": name },
      html(
        "figcaption",
        {},
        html("code", {}, name),
        ` ${space}, ${counted(Math.floor(bytes / elementBytes), "element")} of ${element} `,
        labelled("in rows of", shape),
      ),
      this.scroller,
    );
    this.scroller.addEventListener("scroll", () => this.followScrollBars());
    this.scroller.addEventListener("keydown", (event) => this.moveChoice(event));
    this.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      if (offsetX < GUTTER || offsetY < CELL_HEIGHT) return;
      const column = this.left + Math.floor((offsetX - GUTTER) / this.cellWidth);
      if (column < this.columns)
        choose(
          this.rowAt(this.top + Math.floor(offsetY / CELL_HEIGHT) - 1) * this.columns + column,
        );
    });
  }

  private get cellWidth(): number {
    return this.state.showsValues ? 46 : 22;
  }
  private get innerRows(): number {
    return Math.ceil(this.cells.count / this.columns);
  }
  private get rows(): number {
    return this.above.length + this.innerRows + this.below.length;
  }
  private get rowsInSight(): number {
    return Math.min(this.wantedRows, Math.max(4, Math.floor(this.state.room / CELL_HEIGHT) - 4));
  }
  private get columnsInSight(): number {
    return Math.max(
      1,
      Math.min(this.columns, Math.floor((this.scroller.clientWidth - GUTTER) / this.cellWidth)),
    );
  }

  private rowOf(cell: number): number {
    return Math.floor(cell / this.columns);
  }

  /** The array's row that is drawn in this place. */
  private rowAt(place: number): number {
    const inner = place - this.above.length;
    return (
      (inner < 0
        ? this.above[place]
        : inner < this.innerRows
          ? inner
          : this.below[inner - this.innerRows]) ?? 0
    );
  }

  private placeOf(row: number): number {
    if (row < 0) return this.above.indexOf(row);
    return (
      this.above.length + (row < this.innerRows ? row : this.innerRows + this.below.indexOf(row))
    );
  }

  private arrange(): void {
    const { cells } = this;
    this.columns =
      this.rowLength === undefined
        ? Math.max(1, Math.min(this.state.showsValues ? 16 : 32, cells.count + 4))
        : this.rowLength * cells.perElement;
    const touched = [...new Set([...cells.touches.keys()].map((cell) => this.rowOf(cell)))].sort(
      (one, other) => one - other,
    );
    this.above = touched.filter((row) => row < 0);
    this.below = touched.filter((row) => row >= this.innerRows);
    const tallest = cells.parts.reduce((most, { offsets }) => {
      const rows = offsets.map((byte) => this.rowOf(cells.cellAt(byte)));
      return Math.max(most, Math.max(...rows) - Math.min(...rows) + 1);
    }, 0);
    this.wantedRows = Math.min(
      this.rows,
      Math.max(8, Math.min(16, touched.length), Math.min(tallest, 32)),
    );
  }

  /** "row 3, column 1", where the name does not say so. */
  whereIs(cell: number): string {
    if (this.rowLength === undefined || this.cells.array.in_row > 0 || !this.cells.isInside(cell))
      return "";
    return `row ${this.rowOf(cell)}, column ${Math.floor((cell % this.columns) / this.cells.perElement)}`;
  }

  /** Brings the cells into sight, and the first of them in any case. */
  show(state: GridState, wanted: number[] = []): void {
    const isNew = this.state.room === 0 || this.state.showsValues !== state.showsValues;
    this.state = state;
    if (isNew) this.arrange();
    const { cells } = this;
    const [byte] =
      (cells.parts.find(({ step }) => step >= state.step) ?? cells.parts.at(-1))?.offsets ?? [];
    if (isNew && wanted.length === 0 && byte !== undefined) wanted = [cells.cellAt(byte)];
    const pan = (start: number, places: number[], inSight: number, all: number) => {
      const [first] = places;
      if (first !== undefined) {
        const [low, high] = [Math.min(...places), Math.max(...places)];
        if (high - low < inSight && (low < start || high >= start + inSight))
          start = low - Math.floor((inSight - 1 - high + low) / 2);
        if (first < start || first >= start + inSight)
          start = first - (first === low ? 0 : Math.floor(inSight / 2));
      }
      return Math.max(0, Math.min(start, all - inSight));
    };
    this.top = pan(
      this.top,
      wanted.map((cell) => this.placeOf(this.rowOf(cell))),
      this.rowsInSight,
      this.rows,
    );
    this.left = pan(
      this.left,
      wanted.map((cell) => cell - this.rowOf(cell) * this.columns),
      this.columnsInSight,
      this.columns,
    );
    this.placeScrollBars();
    this.draw();
  }

  /** The pixels that the scroll bars can travel, for the rows and columns that are out of sight. */
  private travel(): { down: number; across: number; rows: number; columns: number } {
    const rows = this.rows - this.rowsInSight;
    const columns = this.columns - this.columnsInSight;
    return {
      rows,
      columns,
      down: Math.min(rows * CELL_HEIGHT, MAX_PIXELS),
      across: Math.min(columns * this.cellWidth, MAX_PIXELS),
    };
  }

  private placeScrollBars(): void {
    const { scroller, extent } = this;
    const { down, across, rows, columns } = this.travel();
    const height = (this.rowsInSight + 1) * CELL_HEIGHT;
    extent.style.height = `${height + down}px`;
    extent.style.width = `calc(100% + ${across}px)`;
    scroller.style.height = `${height + scroller.offsetHeight - scroller.clientHeight}px`;
    scroller.scrollTo(columns && (across * this.left) / columns, rows && (down * this.top) / rows);
    this.scrolledTo = `${scroller.scrollLeft} ${scroller.scrollTop}`;
  }

  private followScrollBars(): void {
    const { scrollLeft, scrollTop } = this.scroller;
    if (this.scrolledTo === `${scrollLeft} ${scrollTop}`) return;
    this.scrolledTo = "";
    const { down, across, rows, columns } = this.travel();
    this.top = down && Math.min(rows, Math.round((scrollTop / down) * rows));
    this.left = across && Math.min(columns, Math.round((scrollLeft / across) * columns));
    this.draw();
  }

  private moveChoice(event: KeyboardEvent): void {
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns }[
      event.key
    ];
    if (move === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    const { chosen } = this.state;
    const cell =
      chosen === undefined ? this.rowAt(this.top) * this.columns + this.left : chosen + move;
    if (this.cells.isInside(cell) || this.cells.touches.has(cell)) this.choose(cell);
  }

  private draw(): void {
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    const { cellWidth, columnsInSight, cells } = this;
    const width = GUTTER + columnsInSight * cellWidth;
    const height = (this.rowsInSight + 1) * CELL_HEIGHT;
    Object.assign(this.canvas, {
      width: width * devicePixelRatio,
      height: height * devicePixelRatio,
    });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(this.canvas);
    const colours = Object.fromEntries(
      ["page", "ink", "dim", "grid", "load", "store", "atomic"].map((name) => [
        name,
        style.getPropertyValue(`--${name}`),
      ]),
    );
    const colour = (name: string) => colours[name] ?? "";
    Object.assign(pen, {
      font: "10px system-ui, sans-serif",
      textBaseline: "middle",
      textAlign: "center",
      fillStyle: colour("dim"),
    });

    for (let at = 0; at < columnsInSight; ++at) {
      const element = (this.left + at) / cells.perElement;
      if (element % (element < 100 || this.state.showsValues ? 1 : 2) === 0)
        pen.fillText(`${element}`, GUTTER + (at + 0.5) * cellWidth, CELL_HEIGHT / 2);
    }
    const outlines: [cell: number, x: number, y: number][] = [];
    for (let place = 0; place < this.rowsInSight; ++place) {
      const row = this.rowAt(this.top + place);
      const y = (place + 1) * CELL_HEIGHT;
      pen.fillStyle = colour("dim");
      pen.fillText(
        this.rowLength === undefined
          ? `[${Math.floor((row * this.columns) / cells.perElement)}]`
          : `${row}`,
        GUTTER / 2,
        y + CELL_HEIGHT / 2,
        GUTTER - 4,
      );
      for (let at = 0; at < columnsInSight; ++at) {
        const cell = row * this.columns + this.left + at;
        const x = GUTTER + at * cellWidth;
        this.drawCell(pen, colour, cell, x, y);
        if (cell === this.state.chosen || cell === this.state.marked?.cell)
          outlines.push([cell, x, y]);
      }
    }
    for (const [cell, x, y] of outlines) {
      Object.assign(pen, { strokeStyle: colour("ink"), lineWidth: 2 });
      pen.strokeRect(x, y, cellWidth - 1, CELL_HEIGHT - 1);
      if (cell !== this.state.marked?.cell) continue;
      const { label } = this.state.marked;
      const room = pen.measureText(label).width + 10;
      const start = Math.max(0, Math.min(x + (cellWidth - room) / 2, width - room));
      const top = y + (y + 2 * CELL_HEIGHT > height ? -CELL_HEIGHT : CELL_HEIGHT - 1);
      pen.fillStyle = colour("ink");
      pen.fillRect(start, top, room, CELL_HEIGHT);
      pen.fillStyle = colour("page");
      pen.fillText(label, start + room / 2, top + CELL_HEIGHT / 2);
    }
  }

  private drawCell(
    pen: CanvasRenderingContext2D,
    colour: (name: string) => string,
    cell: number,
    x: number,
    y: number,
  ): void {
    const { cells, state, cellWidth } = this;
    const touch = cells.lastTouch(cell, state.step);
    const isInside = cells.isInside(cell);
    if (!isInside && !touch) return;
    const isNow = touch?.part.step === state.step;
    pen.fillStyle = colour(touch?.part.entry.kind ?? "grid");
    pen.globalAlpha = isNow && isInside ? 1 : touch ? 0.25 : 0.45;
    pen.fillRect(x, y, cellWidth - 1, CELL_HEIGHT - 1);
    pen.globalAlpha = 1;
    if (!isInside) {
      Object.assign(pen, { strokeStyle: colour("ink"), lineWidth: 1 });
      pen.setLineDash([2, 2]);
      pen.strokeRect(x + 0.5, y + 0.5, cellWidth - 2, CELL_HEIGHT - 2);
      pen.setLineDash([]);
    } else if (
      cells.array.space !== "local" &&
      (cells.array.start + cell * cells.width) % this.sectorBytes === 0
    ) {
      pen.fillStyle = colour("dim");
      pen.fillRect(x - 1, y, 1, CELL_HEIGHT - 1);
    }
    const item = touch?.part.items[touch.index] ?? -1;
    const value = state.showsValues || !touch ? cells.valueAt(cell, state.step) : "unknown";
    const text =
      state.showsValues || value === "undefined"
        ? briefly(value, cells.format, 7)
        : item < 0
          ? ""
          : `${item}`;
    pen.fillStyle = colour(isNow && isInside ? "page" : touch ? "ink" : "dim");
    pen.fillText(text, x + cellWidth / 2, y + CELL_HEIGHT / 2, cellWidth - 2);
    // A written cell has a corner, so that no colour is needed to tell it.
    if (touch && touch.part.entry.kind !== "load") pen.fillRect(x, y, 3, 3);
    if (item === state.item) pen.fillRect(x + 2, y + CELL_HEIGHT - 3, cellWidth - 5, 1);
  }
}
