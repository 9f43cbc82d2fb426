// One exercise: its sheet beside the editor, the results below that, and the picture.
import { Desk } from "../desk";
import { button, type Child, fill, html, messageOf, prose, Tabs, working } from "../dom";
import { rendered } from "../markdown";
import { setWhereabouts, showTrouble, type Stage } from "../page";
import { Picture } from "../picture";
import { countTable, FindingList, stageList } from "../results";
import {
  call,
  type Check,
  courseFile,
  type Exercise,
  type Lesson,
  type State,
  Unreachable,
} from "../server";
import { offerSolution, showHints } from "./help";

const VERDICTS = { pass: "✓ Passed", fail: "✗ Not passed", incomplete: "Incomplete" };
/** Any number but 0 and the last revision gets the state at once. */
const NOW = 1;

function next(target: EventTarget, name: string, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => target.addEventListener(name, resolve, { once: true, signal }));
}

class ExercisePage {
  private readonly desk: Desk;
  private readonly findings: FindingList;
  private readonly picture: Picture;
  private readonly modes = new Tabs("View");
  private readonly verdict = html("span", { class: "verdict", role: "status" });
  private readonly stages = html("span");
  private readonly step = html("span", { class: "dim" });
  private readonly stop: HTMLButtonElement;
  private readonly summary = html("div", { class: "summary" });
  private readonly counts = html("div");
  private state?: State;

  constructor(
    private readonly stage: Stage,
    private readonly lesson: Lesson,
    private readonly exercise: Exercise,
  ) {
    const { root, signal, course } = stage;
    this.desk = new Desk(exercise.id, stage, () => this.refresh(NOW));
    this.picture = new Picture(exercise.id);
    this.findings = new FindingList(course, {
      goTo: (file, line) => this.desk.goTo(file, line, this.state?.check.sources[file]),
      watch: (sight) => this.picture.open(sight),
    });
    this.stop = button("Stop", () => call("stop", { exercise: exercise.id }), { hidden: true });
    const reset = () =>
      confirm(`Start ${exercise.id} again? Your version is kept in the workspace's backups.`) &&
      this.desk.reset();
    const tools = html(
      "div",
      { class: "tools" },
      this.desk.tabs.bar,
      button("Save and check", () => this.desk.save(), { class: "main", title: "Ctrl+S" }),
      button("Reset", reset),
    );
    const results = html(
      "div",
      { class: "results", tabindex: 0, "aria-label": "Results" },
      this.findings.element,
      this.summary,
      this.counts,
    );
    const work = html(
      "div",
      { class: "halves" },
      this.texts(),
      html("div", { class: "bench" }, tools, this.desk.element, results),
    );
    const unsaved = html(
      "span",
      { class: "unsaved", hidden: true },
      "● Your unsaved changes are not checked.",
    );
    this.modes.add("code", { title: "Code", panel: work });
    this.picture.addTo(this.modes);
    fill(
      root,
      html(
        "div",
        { class: "bar" },
        this.modes.bar,
        this.verdict,
        this.stages,
        unsaved,
        this.step,
        this.stop,
      ),
      work,
      this.picture.element,
    );
    this.desk.element.addEventListener("edited", () => (unsaved.hidden = !this.desk.hasUnsaved));
    root.className = "full";
    addEventListener(
      "keydown",
      (event) => {
        if (
          !(event.ctrlKey || event.metaKey) ||
          event.altKey ||
          !["s", "S", "Enter"].includes(event.key)
        )
          return;
        event.preventDefault();
        void this.desk.save();
      },
      { signal },
    );
    setWhereabouts(
      exercise.title,
      lesson.has_text && html("a", { href: `#/read/lessons/${lesson.id}/README.md` }, lesson.title),
      html("strong", {}, exercise.title),
    );
  }

  private texts(): HTMLElement {
    const { exercise, stage, lesson } = this;
    const tabs = new Tabs("Texts");
    const panel = () => html("div", { class: "text", tabindex: 0 });
    const [sheet, hints, solution] = [panel(), panel(), panel()];
    tabs.add("task", { title: "Task", panel: sheet });
    tabs.add("hints", {
      title: "Hints",
      panel: hints,
      onShow: () => void showHints(hints, exercise),
    });
    tabs.add("solution", { title: "Solution", panel: solution });
    offerSolution(solution, exercise, stage.course);
    void courseFile(exercise.sheet)
      .then((text) => rendered(text, exercise.sheet, stage.course), messageOf)
      .then((content) => fill(sheet, content));
    return html(
      "div",
      { class: "texts" },
      html(
        "div",
        { class: "tools" },
        tabs.bar,
        lesson.has_quiz && html("a", { href: `#/quiz/${lesson.id}` }, "Quiz"),
      ),
      sheet,
      hints,
      solution,
    );
  }

  private async refresh(since: number): Promise<void> {
    const state = await call("state", { exercise: this.exercise.id, since }, this.stage.signal);
    if (state.revision <= (this.state?.revision ?? 0)) return;
    this.state = state;
    const { check } = state;
    const isRunning = check.status === "running";
    this.desk.seeOnDisk(state.files);
    this.desk.mark(check, (index) => this.findings.explain(index));
    this.findings.show(check);
    this.picture.take(check);
    const points = `: ${check.points} of ${check.max_points} points`;
    const verdict = check.verdict
      ? VERDICTS[check.verdict] + (check.verdict === "incomplete" ? "" : points)
      : isRunning
        ? "Checking"
        : "No verdict";
    if (this.verdict.textContent !== verdict) this.verdict.textContent = verdict;
    this.verdict.className = `verdict ${check.verdict ?? check.status}`;
    this.verdict.dataset.number = `${check.number}`;
    fill(this.stages, stageList(check, isRunning));
    fill(this.step, isRunning && working(check.step));
    this.stop.hidden = !isRunning;
    fill(this.summary, ...this.conclusion(check));
    fill(
      this.counts,
      check.has_counts &&
        countTable(state.counts, state.earlier_counts, ["This check", "The last"]),
    );
  }

  private conclusion(check: Check): Child[] {
    if (check.status === "broken")
      return [html("p", { class: "finding error" }, ...prose(check.problem ?? ""))];
    if (check.status === "stopped")
      return [html("p", { class: "dim" }, "The check was stopped. A save starts another.")];
    if (check.status === "running") return [];
    const all = this.stage.course.lessons.flatMap((lesson) => lesson.exercises);
    const following = all[all.indexOf(this.exercise) + 1];
    const unusual = check.stages.filter(
      ({ status }) => check.verdict !== "fail" && status !== "pass",
    );
    return [
      check.verdict !== "fail" &&
        following &&
        html(
          "p",
          {},
          html(
            "a",
            { href: `#/exercise/${following.id}`, class: "onward" },
            `Next: ${following.title}`,
          ),
        ),
      ...unusual.map(({ name, status, detail }) => html("p", {}, `${name}: ${status}. ${detail}`)),
      check.picture &&
        html("img", {
          src: `data:image/png;base64,${check.picture}`,
          alt: "Your result as a picture",
        }),
      html(
        "p",
        { class: "dim" },
        `On ${check.setting}. `,
        html(
          "a",
          { href: `report/${this.exercise.id}/${check.number}`, target: "_blank" },
          "The whole report",
        ),
      ),
    ];
  }

  /** Asks for news until the page is left. */
  async follow(): Promise<void> {
    const { signal } = this.stage;
    for (let since = 0; !signal.aborted;) {
      try {
        await this.refresh(since);
        since = this.state?.revision ?? 0;
        showTrouble();
        // A browser has few connections for one server, so tabs out of sight leave them to the rest.
        if (document.hidden) await next(document, "visibilitychange", signal);
      } catch (error) {
        if (signal.aborted) return;
        const advice =
          "What you type is kept in this browser. Start `cltutor serve` again, and open the address that it prints.";
        showTrouble(
          ...prose(`${messageOf(error)} ${error instanceof Unreachable ? advice : ""} `),
          button("Download unsaved files", () => this.desk.download()),
        );
        since = 0;
        await new Promise((resolve) => setTimeout(resolve, 2000));
      }
    }
  }
}

export function exercisePage(stage: Stage, id: string): void {
  const lesson = stage.course.lessons.find((each) =>
    each.exercises.some((exercise) => exercise.id === id),
  );
  const exercise = lesson?.exercises.find((each) => each.id === id);
  if (!lesson || !exercise) throw new Error(`The course has no exercise \`${id}\`.`);
  void new ExercisePage(stage, lesson, exercise).follow();
}
