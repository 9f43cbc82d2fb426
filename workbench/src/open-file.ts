// One file of the workspace in an editor: what the disk has, what is typed, and how they differ.
import { DraftStore } from "./drafts";
import { Editor } from "./editor";
import type { DiskFile, Edit } from "./server";

/** Without a text, the file is as the disk has it. */
interface Unsaved {
  text?: string;
  base: string;
}

export class OpenFile {
  readonly editor: Editor;
  private readonly drafts: DraftStore<Unsaved>;
  /** The version on disk that the text was made from. */
  private base: string;
  /** What a save has sent. Typing may go on while that is on its way. */
  private sent?: string;

  constructor(
    public disk: DiskFile,
    names: string[],
    signal: AbortSignal,
    private readonly onChange: () => void,
  ) {
    this.drafts = new DraftStore([...names, disk.name], signal, (draft) => this.adopt(draft));
    const draft = this.drafts.content;
    this.base = draft?.text === undefined ? disk.version : draft.base;
    this.editor = new Editor(disk.name, draft?.text ?? disk.text, () => this.settle(true));
    this.settle(false);
  }

  get isUnsaved(): boolean {
    return this.editor.text !== this.disk.text;
  }

  get hasConflict(): boolean {
    return this.isUnsaved && this.base !== this.disk.version && this.disk.version !== "";
  }

  /** Closing the page would lose the text. */
  get isAtRisk(): boolean {
    return this.isUnsaved && this.drafts.hasFailed;
  }

  get edit(): Edit {
    return { name: this.disk.name, text: this.editor.text, base: this.base };
  }

  toBeSaved(): Edit {
    this.sent = this.editor.text;
    return this.edit;
  }

  seeOnDisk(disk: DiskFile): void {
    if (disk.version === this.disk.version && disk.problem === this.disk.problem) return;
    const followsDisk = !this.isUnsaved;
    const isOurSave = disk.text === this.sent;
    this.sent = undefined;
    this.disk = disk;
    // The text of a file that has gone stays here, so that a save brings it back.
    if (
      disk.version !== "" &&
      !isOurSave &&
      (followsDisk || this.drafts.content?.text === undefined)
    )
      this.editor.replace(disk.text);
    if (isOurSave) this.base = disk.version;
    if (disk.version === "") this.onChange();
    else this.settle(false);
  }

  takeDisks(): void {
    this.editor.replace(this.disk.text);
    this.settle(true);
  }

  keepMine(): void {
    this.base = this.disk.version;
    this.settle(true);
  }

  private adopt({ text, base }: Unsaved): void {
    // Another tab has saved what this one shows, and the disk is about to say so.
    if (text === undefined && base !== this.disk.version) return;
    this.base = base;
    this.editor.replace(text ?? this.disk.text);
    this.onChange();
  }

  private settle(isByUser: boolean): void {
    if (!this.isUnsaved) this.base = this.disk.version;
    this.editor.setLocked(this.disk.problem !== "");
    if (isByUser || this.drafts.content)
      this.drafts.put(
        { text: this.isUnsaved ? this.editor.text : undefined, base: this.base },
        isByUser,
      );
    queueMicrotask(this.onChange);
  }
}
