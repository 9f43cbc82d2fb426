// The host's commands: a row for each queue, with what waits for what.
import { button, type Child, counted, fill, html, svg } from "../dom";
import type { Command, Footage, Sight } from "./footage";
import { Listing } from "./listing";

const LEFT = 124;
const ROW = 38;
const BAR = 22;

function bytesText(bytes: number): string {
  const unit = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** unit).toPrecision(4))} ${["bytes", "KiB", "MiB", "GiB"][unit]}`;
}

function titleOf({ number, role, subject }: Command): string {
  return `${number}: ${role === "command" ? "marker" : role}${subject && ` ${subject}`}`;
}

function mention(command: Command): string {
  const place = command.line > 0 ? `, ${command.file}:${command.line}` : "";
  return `${titleOf(command)} (queue ${command.queue + 1}${place})`;
}

/** Keeps the order of all times, but gives a short command room for its name. */
function axisOf(commands: Command[]): (time: number) => number {
  const times = [
    ...new Set(commands.flatMap((each) => [each.enqueued_at, each.start, each.end])),
  ].sort((one, other) => one - other);
  const places = new Map<number, number>();
  let [x, before] = [LEFT, times[0] ?? 0];
  for (const time of times) {
    x += 6 + 14 * Math.log10(1 + (time - before) * 1e6);
    for (const each of commands) {
      if (each.end === time)
        x = Math.max(
          x,
          (places.get(each.start) ?? 0) + 6.5 * Math.min(titleOf(each).length, 24) + 22,
        );
    }
    places.set(time, x);
    before = time;
  }
  return (time) => places.get(time) ?? 0;
}

/** Row 0 is the host's. Commands of one queue that overlap get further rows. */
function rowsOf(commands: Command[]): {
  rows: Map<number, number>;
  labels: [row: number, text: string][];
} {
  const rows = new Map<number, number>();
  const labels: [number, string][] = [[0, "host"]];
  let first = 1;
  for (const queue of new Set(commands.map((each) => each.queue))) {
    const own = commands.filter((each) => each.queue === queue);
    const busyUntil: number[] = [];
    for (const each of own.toSorted((one, other) => one.start - other.start)) {
      const free = busyUntil.findIndex((end) => end <= each.start);
      const lane = free < 0 ? busyUntil.length : free;
      busyUntil[lane] = each.end;
      rows.set(each.id, first + lane);
    }
    labels.push([first, `queue ${queue + 1}${own[0]?.out_of_order ? " (any order)" : ""}`]);
    first += busyUntil.length;
  }
  return { rows, labels };
}

export class Timeline {
  readonly element: HTMLElement;
  private readonly chart = html("div", { class: "chart" });
  private readonly details = html("p", { class: "sentence", "aria-live": "polite" });
  private readonly listing = new Listing();
  private readonly byId: Map<number, Command>;
  private chosen?: Command;

  constructor(
    footage: Footage,
    private readonly sources: Record<string, string>,
    private readonly sight?: Sight,
    private readonly watch?: (launch: number) => void,
  ) {
    const { commands, commands_left_out: leftOut } = footage;
    this.byId = new Map(commands.map((each) => [each.id, each]));
    this.chosen =
      this.byId.get(sight?.command ?? 0) ??
      commands.find((each) => each.launch === sight?.launch) ??
      commands[0];
    const earlier = this.byId.get(sight?.should_follow ?? 0);
    fill(this.chart, this.picture(commands));
    this.element = html(
      "div",
      { class: "timeline" },
      earlier &&
        this.chosen &&
        html(
          "p",
          { class: "meeting" },
          `Nothing makes command ${mention(this.chosen)} wait for ${mention(earlier)}. The dashed arrow is the wait that is missing.`,
        ),
      this.chart,
      html(
        "small",
        {},
        `Modelled: each command starts as early as its order allows, on a card that moves data both ways while it computes. Order and overlap are as shown; lengths are not to scale.${leftOut > 0 ? ` ${counted(leftOut, "further command")} left out.` : ""}`,
      ),
      this.details,
      this.listing.element,
    );
  }

  private picture(commands: Command[]): SVGElement {
    const x = axisOf(commands);
    const { rows, labels } = rowsOf(commands);
    const middle = (command?: Command) => (rows.get(command?.id ?? 0) ?? 0) * ROW + ROW / 2;
    const width = Math.max(...commands.map((each) => x(each.end))) + 60;
    const arrow = (from: Command, to: Command | undefined, kind: string) => {
      const [x1, y1, x2, y2] = [
        x(from.end) - 4,
        middle(from),
        to ? x(to.start) + 4 : x(from.end) + 30,
        middle(to),
      ];
      return svg("path", {
        class: kind,
        d: `M${x1},${y1} C${x1 + 36},${y1} ${x2 - 36},${y2} ${x2},${y2}`,
        "marker-end": "url(#arrow-head)",
      });
    };
    const shapes: Child[] = labels.flatMap(([row, text]) => [
      svg("line", { x1: 0, x2: width, y1: row * ROW, y2: row * ROW, class: "rule" }),
      svg("text", { x: 0, y: row * ROW + ROW / 2 + 4 }, text),
    ]);
    const edges: SVGElement[] = [];
    commands.forEach((each, at) => {
      const [start, end, y] = [x(each.start), x(each.end), middle(each)];
      shapes.push(
        svg("line", {
          class: "call",
          x1: x(each.enqueued_at),
          x2: x(each.enqueued_at),
          y1: 8,
          y2: ROW - 8,
        }),
      );
      if (each.is_waited_for) {
        const lastCall = x(
          commands.slice(at).findLast((other) => other.enqueued_at < each.end)?.enqueued_at ??
            each.start,
        );
        shapes.push(
          svg(
            "rect",
            {
              class: "waiting",
              x: lastCall + 2,
              y: 12,
              width: Math.max(0, end - lastCall - 3),
              height: ROW - 24,
            },
            svg("title", {}, "The host waits"),
          ),
        );
      }
      const bar = svg(
        "g",
        {
          class: `command ${each.role}`,
          tabindex: 0,
          role: "button",
          "aria-label": mention(each),
          "data-id": each.id,
          onfocus: () => this.choose(each),
          onclick: () => this.choose(each),
        },
        svg("rect", { x: start + 1, y: y - BAR / 2, width: end - start - 2, height: BAR, rx: 3 }),
        svg("text", { x: start + 10, y: y + 4 }, titleOf(each).slice(0, 24)),
      );
      shapes.push(bar);
      for (const before of each.follows.flatMap((id) => this.byId.get(id) ?? [])) {
        if (before.queue !== each.queue || each.out_of_order)
          edges.push(arrow(before, each, "edge"));
      }
    });
    const [later, earlier] = [
      this.byId.get(this.sight?.command ?? 0),
      this.byId.get(this.sight?.should_follow ?? 0),
    ];
    if (later && earlier) edges.push(arrow(earlier, later, "edge missing"));
    else if (later && this.sight?.code === "missing-wait")
      edges.push(arrow(later, undefined, "edge missing"));
    const head = svg(
      "marker",
      {
        id: "arrow-head",
        viewBox: "0 0 8 8",
        refX: 7,
        refY: 4,
        markerWidth: 9,
        markerHeight: 9,
        markerUnits: "userSpaceOnUse",
        orient: "auto",
      },
      svg("path", { d: "M0,0 L8,4 L0,8 z" }),
    );
    return svg(
      "svg",
      {
        width,
        height: (Math.max(...rows.values()) + 1) * ROW + 4,
        role: "group",
        "aria-label": "Commands by queue",
      },
      head,
      ...shapes,
      ...edges,
    );
  }

  private choose(command: Command): void {
    this.chosen = command;
    this.draw();
  }

  draw(): void {
    const { chosen, watch, chart } = this;
    if (!chosen) return;
    chart.querySelector(".chosen")?.classList.remove("chosen");
    const bar = chart.querySelector(`[data-id="${chosen.id}"]`);
    bar?.classList.add("chosen");
    const offset = (bar?.getBoundingClientRect().left ?? 0) - chart.getBoundingClientRect().left;
    if (offset < 0 || offset > chart.clientWidth - 60)
      chart.scrollLeft += offset - chart.clientWidth / 2;
    const before = chosen.follows.flatMap((id) => this.byId.get(id) ?? []);
    const beside = [...this.byId.values()].filter(
      (each) => each !== chosen && each.start < chosen.end && chosen.start < each.end,
    );
    const listed = (lead: string, all: Command[]) =>
      all.length > 0
        ? ` ${lead} ${all.slice(0, 6).map(mention).join(", ")}${all.length > 6 ? " and more" : ""}.`
        : "";
    fill(
      this.details,
      `Command ${mention(chosen)}${chosen.bytes > 0 ? `, ${bytesText(chosen.bytes)}` : ""}.${listed("It follows", before)}${listed("Here it runs beside", beside)}${chosen.is_waited_for ? " The host waits for it." : ""} `,
      chosen.launch > 0 && watch && button("Watch this launch", () => watch(chosen.launch)),
    );
    const earlier = this.byId.get(this.sight?.should_follow ?? 0);
    this.listing.element.hidden = chosen.line === 0;
    this.listing.show(
      chosen.file,
      this.sources[chosen.file],
      chosen.line,
      earlier?.file === chosen.file ? [earlier.line] : [],
    );
  }
}
