import { fill, html, type Tabs } from "./dom";
import { call, type Results } from "./server";
import { Viewer } from "./viewer/viewer";

/** The viewer for the last results. It records nothing until it is looked at. */
export class Picture {
  readonly element = html("div", { class: "picture" });
  private results?: Results;
  private shown?: { key: string; viewer: Viewer };
  private tabs?: Tabs;
  private sizes: number[] = [];

  /** With no exercise, it is the playground's. */
  constructor(private readonly exercise?: string) {}

  /** `sizes` are further lengths that a row of an array may have. */
  take(results: Results, sizes: number[] = []): void {
    this.results = results;
    this.sizes = sizes;
    if (this.element.clientWidth > 0) this.show();
  }

  private show(sight?: number): void {
    const { number = 0, overview } = this.results ?? {};
    if (!overview || overview.runs.length === 0) {
      this.shown = undefined;
      fill(
        this.element,
        html(
          "p",
          { class: "dim" },
          "The picture comes once the code has built, and has run in the simulator.",
        ),
      );
      return;
    }
    const key = JSON.stringify([number, overview.sights]);
    const isNew = this.shown?.key !== key;
    if (!this.shown || isNew) {
      const runs = overview.runs.map((run) => ({ ...run, sizes: [...run.sizes, ...this.sizes] }));
      const viewer = new Viewer(
        { ...overview, runs },
        (wish) => call("footage", { ...wish, exercise: this.exercise, number }),
        true,
      );
      this.shown = { key, viewer };
      fill(this.element, viewer.element);
    }
    const { viewer } = this.shown;
    if (sight !== undefined) void viewer.open({ sight });
    else if (isNew) void viewer.start();
  }

  addTo(tabs: Tabs): void {
    this.tabs = tabs;
    const tab = tabs.add("picture", {
      title: "Picture",
      panel: this.element,
      onShow: () => this.show(),
    });
    tab.addEventListener("click", () => this.open());
  }

  /** It takes the focus, so that the arrow keys step. */
  open(sight?: number): void {
    this.show(sight);
    this.tabs?.show("picture");
    this.shown?.viewer.element.focus();
  }
}
