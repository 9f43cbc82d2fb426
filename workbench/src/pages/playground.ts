// Any kernel with any launch, and no exercise around it.
import { button, fill, html, labelled, messageOf, prose, setOptions, Tabs, working } from "../dom";
import { DraftStore } from "../drafts";
import { Editor } from "../editor";
import { exampleRoute } from "../markdown";
import { setWhereabouts, type Stage } from "../page";
import { Picture } from "../picture";
import { countTable, FindingList } from "../results";
import { call, type Counts, courseFile, type Experiment, type Outcome } from "../server";

const FIRST: Experiment = {
  source: `// Each group reverses its part of the input. Take the barrier out, and run it again.
__kernel void reverse(__global const float* in, __global float* out) {
  __local float part[64];
  const size_t id = get_local_id(0);
  part[id] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = part[63 - id];
}
`,
  kernel: "",
  global: "256",
  local: "64",
  options: "",
  arguments: {},
};

const HELP =
  "An array is a size and a filling: `256 ramp`, `16 x 32 random`, `64 random 10`, `8 = 1, 0`, `256 zeros`, `256 ones` or `256 empty`. " +
  "An empty field gets the value that it shows.";

class PlaygroundPage {
  private readonly drafts: DraftStore<Experiment>;
  private readonly editor: Editor;
  private readonly kernels = html("select", { name: "kernel" });
  private readonly inputs = {
    global: html("input", { name: "global" }),
    local: html("input", { name: "local", placeholder: "the driver's choice" }),
    options: html("input", { name: "options", placeholder: "such as -D TILE=16" }),
  };
  private readonly fields = html("div", { class: "fields" });
  private readonly status = html("span", { class: "verdict", role: "status" });
  private readonly stop = button("Stop", () => call("stop", {}), { hidden: true });
  private readonly summary = html("div", { class: "summary" });
  private readonly findings: FindingList;
  private readonly picture = new Picture();
  private readonly modes = new Tabs("View");
  private experiment: Experiment;
  private outcome?: Outcome;
  private counts: Counts = null;
  private runs = 0;

  constructor(
    private readonly stage: Stage,
    address: string,
    original: Experiment,
  ) {
    const { course, root, signal } = stage;
    this.drafts = new DraftStore([course.workspace, "playground", address], signal, (experiment) =>
      this.load(experiment),
    );
    this.experiment = this.drafts.content ?? original;
    this.editor = new Editor("kernel.cl", this.experiment.source, () =>
      this.change({ source: this.editor.text }),
    );
    this.findings = new FindingList(course, {
      goTo: (_, line) => this.editor.goTo(this.outcome?.sources["kernel.cl"] ?? "", line),
      watch: (sight) => this.picture.open(sight),
    });
    for (const [name, input] of Object.entries(this.inputs))
      input.addEventListener("input", () => this.change({ [name]: input.value }));
    this.kernels.addEventListener("change", () => {
      this.change({ kernel: this.kernels.value });
      void this.run();
    });
    const restore = () => {
      if (!confirm("Give up your changes here? Undo in the editor brings the text back.")) return;
      this.load(original);
      this.change({});
      void this.run();
    };
    const onsubmit = (event: Event) => {
      event.preventDefault();
      void this.run();
    };
    const form = html(
      "form",
      { class: "text launch", onsubmit },
      html(
        "div",
        { class: "fields" },
        labelled("Example", this.examples(address)),
        labelled("Kernel", this.kernels),
        labelled("Global size", this.inputs.global),
        labelled("Group size", this.inputs.local),
        labelled("Build options", this.inputs.options),
      ),
      html("h3", {}, "Arguments"),
      this.fields,
      html("p", { class: "dim" }, ...prose(HELP)),
      html("button", { class: "main", title: "Ctrl+Enter" }, "Run"),
      " ",
      button("Reset", restore),
    );
    const results = html(
      "div",
      { class: "results", tabindex: 0, "aria-label": "Results" },
      this.findings.element,
      this.summary,
    );
    const work = html(
      "div",
      { class: "halves" },
      html("div", { class: "texts" }, form),
      html(
        "div",
        { class: "bench" },
        html("div", { class: "desk" }, html("div", { class: "editor" }, this.editor.element)),
        results,
      ),
    );
    this.modes.add("code", { title: "Code", panel: work });
    this.picture.addTo(this.modes);
    fill(
      root,
      html("div", { class: "bar" }, this.modes.bar, this.status, this.stop),
      work,
      this.picture.element,
    );
    root.className = "full";
    addEventListener(
      "keydown",
      (event) =>
        (event.ctrlKey || event.metaKey) && ["s", "Enter"].includes(event.key) && onsubmit(event),
      { signal },
    );
    addEventListener("beforeunload", (event) => this.drafts.hasFailed && event.preventDefault(), {
      signal,
    });
    signal.addEventListener("abort", () => !this.stop.hidden && this.stop.click());
    setWhereabouts("Playground", html("strong", {}, "Playground"));
    this.load(this.experiment);
    this.editor.scrollTo(` ${original.kernel}(`);
  }

  private examples(address: string): HTMLSelectElement {
    const groups = this.stage.course.lessons
      .filter((lesson) => lesson.examples.length > 0)
      .map(({ id, title, examples }) =>
        html(
          "optgroup",
          { label: title },
          ...examples.map(({ file, kernel }) =>
            html("option", { value: exampleRoute(id, file, kernel) }, `${kernel}, in ${file}`),
          ),
        ),
      );
    const select = html(
      "select",
      { name: "example" },
      html("option", { value: "#/playground" }, "your own"),
      ...groups,
    );
    select.value = address === "" ? "#/playground" : `#/playground/${address}`;
    select.addEventListener("change", () => location.assign(select.value));
    return select;
  }

  private load(experiment: Experiment): void {
    this.experiment = experiment;
    this.editor.replace(experiment.source);
    for (const name of ["global", "local", "options"] as const)
      this.inputs[name].value = experiment[name];
    for (const input of this.fields.querySelectorAll("input"))
      input.value = experiment.arguments[input.name] ?? "";
  }

  private change(part: Partial<Experiment>): void {
    this.experiment = { ...this.experiment, ...part };
    this.drafts.put(this.experiment);
  }

  async run(): Promise<void> {
    const number = ++this.runs;
    fill(this.status, working("Running")).className = "verdict running";
    this.stop.hidden = false;
    this.clear();
    const outcome = await call("experiment", this.experiment, this.stage.signal).catch(messageOf);
    if (number !== this.runs) return;
    this.stop.hidden = true;
    if (typeof outcome === "string") this.showProblem(outcome);
    else this.show(outcome);
  }

  private clear(): void {
    const none = { number: 0, stages: [], findings: [], sources: {} };
    this.findings.show(none);
    this.picture.take(none);
    fill(this.summary);
  }

  private showProblem(problem: string): void {
    fill(this.status, "It did not run").className = "verdict broken";
    fill(this.summary, html("p", { class: "finding error" }, ...prose(problem)));
  }

  private showForm({ kernels, kernel, fields }: Outcome): void {
    if (kernels.length === 0) return;
    setOptions(
      this.kernels,
      kernels.map((name) => [name, name]),
      kernel,
    );
    const focused = this.fields.querySelector<HTMLInputElement>(":focus")?.name;
    const inputs = fields.map(({ name, type, value }) => {
      const typed = Object.hasOwn(this.experiment.arguments, name)
        ? this.experiment.arguments[name]
        : "";
      const input = html("input", { name, value: typed, placeholder: typed ? undefined : value });
      input.addEventListener("input", () =>
        this.change({ arguments: { ...this.experiment.arguments, [name]: input.value } }),
      );
      return { input, label: labelled(`${type} ${name}`, input) };
    });
    fill(this.fields, ...inputs.map(({ label }) => label));
    inputs.find(({ input }) => input.name === focused)?.input.focus();
  }

  private show(outcome: Outcome): void {
    this.outcome = outcome;
    this.showForm(outcome);
    this.editor.mark("kernel.cl", outcome.sources["kernel.cl"] ?? "", outcome.findings, (index) =>
      this.findings.explain(index),
    );
    if (outcome.problem !== "") return this.showProblem(outcome.problem);
    const verdict = outcome.verdict ?? "incomplete";
    const words = {
      pass: "✓ No error found",
      fail: "✗ It has errors",
      incomplete: `Incomplete: ${outcome.stages[0]?.detail}`,
    };
    fill(this.status, words[verdict]).className = `verdict ${verdict}`;
    this.findings.show(outcome);
    // The sizes of "16 x 32" are the array's shape.
    const sizes = outcome.fields.flatMap(
      ({ value }) => value.match(/^[\d\sx×*]+/)?.[0].match(/\d+/g) ?? [],
    );
    this.picture.take(outcome, sizes.map(Number));
    fill(
      this.summary,
      outcome.counts &&
        html(
          "p",
          {},
          button("Step through it", () => this.picture.open()),
        ),
      outcome.printed !== "" && html("pre", { class: "printed" }, outcome.printed),
      outcome.counts && countTable(outcome.counts, this.counts, ["This run", "The last"]),
    );
    this.counts = outcome.counts ?? this.counts;
  }
}

/** `address` is empty, or an example's LESSON/KERNEL/FILE. */
export async function playgroundPage(stage: Stage, address: string): Promise<void> {
  let original = FIRST;
  if (address !== "") {
    const lesson = stage.course.lessons.find((each) => address.startsWith(`${each.id}/`));
    const example = lesson?.examples.find(
      ({ file, kernel }) => exampleRoute(lesson.id, file, kernel) === `#/playground/${address}`,
    );
    if (!lesson || !example) throw new Error("The course has no such example.");
    original = { ...example, source: await courseFile(`lessons/${lesson.id}/${example.file}`) };
  }
  if (!stage.signal.aborted) await new PlaygroundPage(stage, address, original).run();
}
