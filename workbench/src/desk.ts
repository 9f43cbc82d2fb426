// An exercise's files, each in a tab, with saving and its conflicts.
import { button, fill, html, messageOf, prose, Tabs } from "./dom";
import { draftsBelow } from "./drafts";
import { comparison } from "./editor";
import { OpenFile } from "./open-file";
import type { Stage } from "./page";
import { call, type DiskFile, type Edit, type Results } from "./server";

export class Desk {
  readonly tabs = new Tabs("Files");
  private readonly notices = html("div", { class: "notices", role: "status" });
  private readonly editors = html("div", { class: "editors" });
  readonly element = html("div", { class: "desk" }, this.notices, this.editors);
  private readonly files = new Map<string, { file: OpenFile; handle: HTMLElement }>();
  private notice = "";
  private shownNotices = "";
  private busy = Promise.resolve();

  /** `refresh` brings what the disk has now. */
  constructor(
    private readonly exercise: string,
    private readonly stage: Stage,
    private readonly refresh: () => Promise<void>,
  ) {
    addEventListener(
      "beforeunload",
      (event) => this.all.some((file) => file.isAtRisk) && event.preventDefault(),
      { signal: stage.signal },
    );
  }

  private get all(): OpenFile[] {
    return [...this.files.values()].map(({ file }) => file);
  }

  get hasUnsaved(): boolean {
    return this.all.some((file) => file.isUnsaved);
  }

  seeOnDisk(files: DiskFile[]): void {
    const isFirst = this.files.size === 0;
    const missing = (name: string) => ({ name, text: "", version: "", problem: "" });
    // A file may have been renamed while it had unsaved text.
    const drafted = isFirst ? draftsBelow([this.stage.course.workspace, this.exercise]) : [];
    for (const disk of [...files, ...drafted.map(missing)]) {
      if (!this.files.has(disk.name)) this.open(disk);
    }
    for (const [name, { file }] of this.files)
      file.seeOnDisk(files.find((each) => each.name === name) ?? missing(name));
    if (!isFirst) return;
    const hasGap = (file: OpenFile) => file.editor.text.includes("BEGIN YOUR CODE");
    this.tabs.show(
      (this.all.find((file) => file.isUnsaved) ?? this.all.findLast(hasGap))?.disk.name ??
        "kernel.cl",
    );
    this.files.get(this.tabs.chosen)?.file.editor.scrollTo("// BEGIN YOUR CODE");
  }

  private open(disk: DiskFile): void {
    const { course, signal } = this.stage;
    const file = new OpenFile(disk, [course.workspace, this.exercise], signal, () =>
      this.showState(),
    );
    const panel = html("div", { class: "editor", "data-file": disk.name }, file.editor.element);
    this.editors.append(panel);
    this.files.set(disk.name, {
      file,
      handle: this.tabs.add(disk.name, { title: disk.name, panel }),
    });
  }

  mark({ sources, findings }: Results, explain: (index: number) => void): void {
    for (const [name, { file }] of this.files)
      file.editor.mark(name, sources[name] ?? "", findings, explain);
  }

  goTo(name: string, line: number, checked: string | undefined): void {
    this.tabs.show(name);
    const editor = this.files.get(name)?.file.editor;
    editor?.goTo(checked ?? editor.text, line);
  }

  /** One at a time, since each needs the versions that the one before has left. */
  private inTurn(work: () => Promise<string>): Promise<void> {
    return (this.busy = this.busy.then(async () => {
      this.notice = await work().catch(
        (error) => `That did not work, and your text is still here. ${messageOf(error)}`,
      );
      this.showState();
    }));
  }

  private async saveNow(): Promise<string> {
    const conflict = this.all.find((file) => file.hasConflict);
    if (conflict)
      return `Nothing is saved until you have chosen a version of ${conflict.disk.name}.`;
    const files = this.all
      .filter((file) => file.isUnsaved && file.disk.problem === "")
      .map((file) => file.toBeSaved());
    const { conflicts } = await call("save", { exercise: this.exercise, files });
    await this.refresh();
    return conflicts.length > 0
      ? `Nothing was saved, since ${conflicts.join(" and ")} had changed on disk.`
      : "";
  }

  save(): Promise<void> {
    return this.inTurn(() => this.saveNow());
  }

  private async keep(files: Edit[]): Promise<string> {
    return (await call("keep", { exercise: this.exercise, files })).backup;
  }

  reset(): Promise<void> {
    return this.inTurn(async () => {
      const unsaved = this.all.filter((file) => file.isUnsaved).map((file) => file.edit);
      const kept =
        unsaved.length > 0 ? ` What you had not saved is in \`${await this.keep(unsaved)}\`.` : "";
      const { backup } = await call("reset", { exercise: this.exercise });
      await this.refresh();
      for (const file of this.all) file.takeDisks();
      return `The files are as they were handed out.${backup && ` Your version is kept in \`${backup}\`.`}${kept}`;
    });
  }

  /** The version that is given up goes to the workspace's backups. */
  private settle(file: OpenFile, keepsMine: boolean): Promise<void> {
    return this.inTurn(async () => {
      const { disk, edit } = file;
      const backup = await this.keep([keepsMine ? { ...edit, text: disk.text } : edit]);
      if (file.disk !== disk || (!keepsMine && file.editor.text !== edit.text))
        return `${disk.name} has changed again, so please choose anew.`;
      if (keepsMine) file.keepMine();
      else file.takeDisks();
      return `${keepsMine ? await this.saveNow() : ""} The other version is kept in \`${backup}\`.`;
    });
  }

  /** For when the server is gone. */
  download(): void {
    for (const { name, text } of this.all.filter((file) => file.isUnsaved).map((file) => file.edit))
      html("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
  }

  private conflictOf(file: OpenFile): HTMLElement {
    const differences = html(
      "details",
      {},
      html("summary", {}, "Compare: struck out is the disk's, underlined is yours"),
    );
    differences.addEventListener("toggle", () => {
      differences.querySelector(".cm-editor")?.remove();
      if (differences.open) differences.append(comparison(file.disk.text, file.editor.text));
    });
    return html(
      "div",
      { class: "conflict" },
      html("strong", {}, `${file.disk.name} has changed on disk, and here too.`),
      " ",
      button("Keep mine", () => this.settle(file, true)),
      " ",
      button("Take the disk's", () => this.settle(file, false)),
      differences,
    );
  }

  private showState(): void {
    for (const [name, { file, handle }] of this.files) {
      handle.textContent = `${name}${file.isUnsaved ? " ●" : ""}`;
      handle.title = file.isUnsaved ? "Not saved" : "";
      handle.hidden =
        file.disk.version === "" &&
        file.editor.text === "" &&
        file.disk.problem === "" &&
        !["host.cpp", "kernel.cl"].includes(name);
    }
    if (this.files.get(this.tabs.chosen)?.handle.hidden) this.tabs.show("kernel.cl");
    this.element.dispatchEvent(new Event("edited"));
    const conflicts = this.all.filter((file) => file.hasConflict);
    const texts = [
      this.notice,
      ...this.all.map(
        ({ disk, isUnsaved }) =>
          disk.problem ||
          (disk.version === "" && isUnsaved
            ? `${disk.name} is gone from the disk. A save writes it again.`
            : ""),
      ),
      this.all.some((file) => file.isAtRisk)
        ? "This browser cannot keep your unsaved text, so save before you leave."
        : "",
    ].filter((text) => text !== "");
    const key = JSON.stringify([texts, conflicts.map(({ disk }) => disk)]);
    if (key === this.shownNotices) return;
    this.shownNotices = key;
    fill(
      this.notices,
      ...texts.map((text) => html("p", {}, ...prose(text))),
      ...conflicts.map((file) => this.conflictOf(file)),
    );
  }
}
