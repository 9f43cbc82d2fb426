// Chooses what is watched: a finding, or any group of any launch.
import { button, fill, html, labelled, messageOf, prose, setOptions, Tabs, working } from "../dom";
import { Film } from "./film";
import type { Footage, Overview, Recording, Sight, Wish } from "./footage";
import { Player } from "./player";
import { Timeline } from "./timeline";

export class Viewer {
  readonly element: HTMLElement;
  private readonly runs = html("select", { name: "run" });
  private readonly launches = html("select", { name: "launch" });
  private readonly groups = html("span", { class: "groups" });
  private readonly warps = html("select", { name: "warp" });
  private readonly sightButtons: HTMLButtonElement[];
  private readonly status = html("span", { role: "status" });
  private readonly about = html("div");
  private readonly kernelPanel = html("div", { class: "panel" });
  private readonly hostPanel = html("div", { class: "panel" });
  private readonly tabs = new Tabs("Side");
  private readonly hostTab: HTMLButtonElement;
  private player?: Player;
  private timeline?: Timeline;
  private run = 0;
  private launch = 0;
  private asked = 0;

  /** Without `canRecord`, `load` has only the findings. */
  constructor(
    private readonly overview: Overview,
    private readonly load: (wish: Wish) => Promise<Footage>,
    private readonly canRecord: boolean,
  ) {
    this.sightButtons = overview.sights.map(({ code, place }, sight) =>
      button(`${code}, ${place}`, () => this.open({ sight }), { class: "sight" }),
    );
    this.tabs.add("kernel", {
      title: "Kernel",
      panel: this.kernelPanel,
      onShow: () => this.redraw(),
    });
    this.hostTab = this.tabs.add("host", {
      title: "Host",
      panel: this.hostPanel,
      onShow: () => this.redraw(),
    });
    const titles = overview.runs.map((run) => run.title);
    setOptions(
      this.runs,
      overview.runs.map(({ title, device }, at) => [
        at,
        titles.indexOf(title) === titles.lastIndexOf(title) ? title : `${title}, ${device}`,
      ]),
      0,
    );
    this.runs.addEventListener("change", () => void this.openRun(Number(this.runs.value)));
    this.launches.addEventListener("change", () => this.record(0, 0, Number(this.launches.value)));
    this.warps.addEventListener("change", () => this.followWarp());
    const choices = canRecord
      ? [
          overview.runs.length > 1 && labelled("Input", this.runs),
          labelled("Launch", this.launches),
        ]
      : [];
    this.element = html(
      "section",
      { class: "viewer", tabindex: -1, "aria-label": "Viewer" },
      html(
        "div",
        { class: "choices" },
        this.tabs.bar,
        ...choices,
        this.groups,
        labelled("Warp", this.warps),
        ...this.sightButtons,
        this.status,
      ),
      this.about,
      this.kernelPanel,
      this.hostPanel,
    );
    this.element.addEventListener("keydown", (event) => {
      const isTyping =
        event.target instanceof Element &&
        event.target.matches("select, input[type=number], .scroller");
      if (!isTyping && this.tabs.chosen === "kernel" && this.player?.press(event))
        event.preventDefault();
    });
    let width = 0;
    new ResizeObserver(() => {
      if (width !== (width = this.element.clientWidth)) requestAnimationFrame(() => this.redraw());
    }).observe(this.element);
  }

  /** The first finding, or else the first launch. */
  start(): Promise<void> {
    return this.overview.sights.length > 0 ? this.open({ sight: 0 }) : this.openRun(0);
  }

  async open(wish: Wish): Promise<void> {
    const number = ++this.asked;
    fill(this.status, working("Recording"));
    this.element.setAttribute("aria-busy", "true");
    try {
      const footage = await this.load(wish);
      if (number !== this.asked) return;
      this.show(wish, footage);
      fill(this.status);
    } catch (error) {
      if (number !== this.asked) return;
      fill(this.status, html("strong", {}, ...prose(messageOf(error))));
    }
    this.element.setAttribute("aria-busy", "false");
  }

  redraw(): void {
    if (this.kernelPanel.clientWidth + this.hostPanel.clientWidth === 0) return;
    (this.tabs.chosen === "kernel" ? this.player : this.timeline)?.draw();
  }

  private openRun(run: number): Promise<void> {
    return this.open({
      run,
      launch: this.overview.runs[run]?.launches[0]?.number ?? 0,
      group: 0,
      tick: 0,
    });
  }

  private record(group: number, tick: number, launch = this.launch, warp?: number): void {
    void this.open({ run: this.run, launch, group, tick, warp });
  }

  private show(wish: Wish, footage: Footage): void {
    const { overview } = this;
    const sight: Sight | undefined = "sight" in wish ? overview.sights[wish.sight] : undefined;
    ({ run: this.run, launch: this.launch } =
      "sight" in wish ? (sight ?? { run: 0, launch: 0 }) : wish);
    const { launches = [], sizes = [], title = "" } = overview.runs[this.run] ?? {};
    const hadFocus = this.element.contains(document.activeElement);
    this.runs.value = `${this.run}`;
    setOptions(
      this.launches,
      launches.map(({ number, kernel, global, local }) => [
        number,
        `${number}: ${kernel}, ${global} in groups of ${local}`,
      ]),
      this.launch,
    );
    if (this.launch === 0)
      this.launches.prepend(html("option", { disabled: true, selected: true }, "choose one"));
    for (const each of [this.runs, this.launches]) each.title = each.selectedOptions[0]?.text ?? "";
    this.sightButtons.forEach((each, at) =>
      each.setAttribute("aria-pressed", `${overview.sights[at] === sight}`),
    );
    fill(
      this.about,
      sight &&
        html(
          "details",
          { class: "about" },
          html("summary", {}, ...prose(sight.message.split(/(?<=\.)\s/)[0] ?? "")),
          html("p", {}, ...prose(sight.message)),
        ),
    );

    const film =
      footage.recording === "" ? undefined : new Film(JSON.parse(footage.recording) as Recording);
    const record = (group: number, tick: number) =>
      this.record(group, tick, this.launch, film?.recording.only_warp ?? undefined);
    this.player =
      film &&
      new Player(film, {
        sources: overview.sources,
        sizes,
        record: this.canRecord ? record : undefined,
      });
    const missing =
      this.launch !== 0
        ? "The simulator does not come as far as this group."
        : launches.length > 0
          ? "Choose a launch above."
          : "No kernel is recorded here.";
    fill(this.kernelPanel, this.player?.element ?? html("p", {}, missing));
    this.showGroup(film, title);

    const watch = this.canRecord ? (launch: number) => this.record(0, 0, launch) : undefined;
    this.timeline =
      footage.commands.length > 0
        ? new Timeline(footage, overview.sources, sight, watch)
        : undefined;
    fill(this.hostPanel, this.timeline?.element ?? html("p", {}, "No command is recorded here."));
    this.hostTab.hidden = !this.timeline;
    this.tabs.show(this.launch === 0 && this.timeline ? "host" : "kernel");
    if (hadFocus && !this.element.contains(document.activeElement))
      this.element.focus({ preventScroll: true });
  }

  private showGroup(film: Film | undefined, input: string): void {
    const warps = Array.from({ length: film?.warps ?? 0 }, (_, warp): [number, string] => [
      warp,
      `${warp}`,
    ]);
    setOptions(this.warps, [["", "all"], ...warps], film?.recording.only_warp ?? "");
    if (!film) return void fill(this.groups);
    const { groups, group, dimensions, kernel } = film.recording;
    const [across, down] = groups;
    const id = [
      group % across,
      Math.floor(group / across) % down,
      Math.floor(group / across / down),
    ].slice(0, dimensions);
    if (!this.canRecord)
      return void fill(
        this.groups,
        "Group ",
        film.describeId(id),
        " of ",
        html("code", {}, kernel),
        `, for ${input}`,
      );
    const focused = [...this.groups.querySelectorAll("input")].findIndex(
      (each) => each === document.activeElement,
    );
    const inputs = id.map((value, dimension) =>
      html("input", {
        type: "number",
        required: true,
        min: 0,
        max: (groups[dimension] ?? 1) - 1,
        value,
        name: "group",
        "aria-label": `Group, dimension ${dimension}`,
      }),
    );
    for (const each of inputs) {
      each.addEventListener("change", () => {
        if (!inputs.every((own) => own.reportValidity())) return;
        const [x = 0, y = 0, z = 0] = inputs.map((own) => own.valueAsNumber);
        this.record(x + across * (y + down * z), 0);
      });
    }
    fill(
      this.groups,
      labelled("Group", ...inputs),
      ` of ${groups.slice(0, dimensions).join(" x ")}`,
    );
    inputs[focused]?.focus();
  }

  private followWarp(): void {
    if (!this.player) return;
    const warp = this.warps.value === "" ? undefined : Number(this.warps.value);
    const {
      from_start: fromStart,
      to_end: toEnd,
      only_warp: onlyWarp,
      group,
    } = this.player.film.recording;
    // A stretch of a long group may have nothing of this warp.
    if (this.canRecord && !(fromStart && toEnd && onlyWarp === null))
      return this.record(group, 0, this.launch, warp);
    this.player.follow(warp);
    this.player.draw();
  }
}
